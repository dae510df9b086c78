import { expect, it } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { applyMigrations, readMigrations } from "@/lib/db/migrate";
import { emptyDatabaseForTest } from "../support/for-test";
import { startStage } from "../support/stage";

// No fixture has these: an alert is owed only for a moment, and hours expire only after a retention period.
it("keeps the owed alerts and the expired totals that release 0.1.0 held as notes", async () => {
  const databaseUrl = await emptyDatabaseForTest();
  const alert = (type: string) =>
    JSON.stringify({
      key: `${type}/wh_1/1`,
      type,
      endpointId: "wh_1",
      environment: "live",
      tenant: "a b",
      cause: "dns",
    });
  const notes = {
    "alert 1799143900.2 endpoint.disabled/wh_1/1": alert("endpoint.disabled"),
    "alert 1799143900.1 endpoint.failing/wh_1/1": alert("endpoint.failing"),
    "carried live count ": "5000000000",
    "carried live duration_ms ": "7000",
    "carried live count timeout": "3",
    "carried test count timeout": "9",
  };
  await withConnection(databaseUrl, async (client) => {
    const migrations = await readMigrations();
    await client.query("BEGIN");
    await applyMigrations(client, migrations.slice(0, 1));
    await client.query("INSERT INTO note SELECT * FROM json_each_text($1)", [JSON.stringify(notes)]);
    await applyMigrations(client, migrations);
    await client.query("COMMIT");
  });

  const stage = await startStage({ settings: { databaseUrl } });
  const { text } = await stage.api("GET", "/api/metrics");
  expect(text).toContain('hookwell_attempts_total{cause="none",environment="live"} 5000000000\n');
  expect(text).toContain('hookwell_attempt_duration_seconds_total{cause="none",environment="live"} 7\n');
  expect(text).toContain('hookwell_attempts_total{cause="timeout",environment="live"} 3\n');

  await stage.dispatch();
  const raised = await stage.runtime.db.event.findMany({ orderBy: { id: "asc" } });
  expect(raised.map(({ type, data }) => [type, JSON.parse(Buffer.from(data ?? "").toString())])).toMatchObject([
    ["endpoint.failing", { webhookId: "wh_1", tenant: "a b", cause: "dns" }],
    ["endpoint.disabled", { webhookId: "wh_1" }],
  ]);
  expect(await stage.runtime.db.note.findMany({ where: { name: { in: Object.keys(notes) } } })).toEqual([]);
});
