import { expect, it } from "vitest";
import { startStage } from "@/e2e/support/stage";
import { type EndpointState, PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { readEndpoint, readRevisions, stateColumns } from "./endpoint-row";

it.each(Object.keys(PUBLIC_STATUS) as EndpointState[])("reads %s as it was written", async (state) => {
  const stage = await startStage();
  const { db } = stage.runtime;
  const { id } = await stage.customer(200, { status: "disabled" });
  const secrets = state === "deleted" ? [] : undefined;
  await db.endpoint.update({ where: { id }, data: { ...stateColumns(state), secrets } });
  await db.endpointRevision.updateMany({ data: PUBLIC_STATUS[state] });
  expect([await readEndpoint(db, id), ...(await readRevisions(db, {}))]).toMatchObject([{ state }, { state }]);
});

it("has a database that refuses an impossible row", async () => {
  const stage = await startStage();
  await stage.customer(200, { externalId: "mine" });
  for (const [table, change, refusedBy] of [
    ["endpoint", "status = 'disabled'", "state"],
    ["endpoint", "disabled_reason = 'auto'", "state"],
    ["endpoint", "status = 'sleeping'", "state"],
    ["endpoint", "status = 'disabled', disabled_reason = 'whim'", "state"],
    ["endpoint", "state = 'paused'", "state"],
    ["endpoint", "environment = 'staging'", "environment"],
    ["endpoint", "secrets = '[]'", "has_secret"],
    ["endpoint", "deleted_at = now(), external_id = NULL", "has_secret"],
    ["endpoint", "deleted_at = now(), secrets = '[]'", "external_id"],
    ["endpoint", "max_concurrency = 0", "limits"],
    ["endpoint", "rate_limit_per_second = 0", "limits"],
    ["endpoint_revision", "status = 'disabled'", "state"],
  ]) {
    await expect(stage.runtime.pool.query(`UPDATE ${table} SET ${change}`), change).rejects.toThrow(refusedBy);
  }
});
