import { expect, it, onTestFinished } from "vitest";
import { createDatabase } from "@/e2e/support/database";
import { withConnection } from "./connection";
import { readMigrations } from "./migrate";
import { ownRelations } from "./relations";

it("knows everything that the migrations create, since a backup holds nothing else", async () => {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  await withConnection(url, async (client) => {
    const own = await ownRelations(client, await readMigrations());
    const { rows } = await client.query(
      "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind NOT IN ('i', 'I')",
    );
    expect(own.map(({ name }) => name).sort()).toEqual(rows.map(({ relname }) => relname).sort());
  });
});

it("leaves alone another application's table that has the name of one that was dropped", async () => {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  await withConnection(url, async (client) => {
    await client.query("CREATE TABLE recovery (id integer)");
    const own = await ownRelations(client, await readMigrations());
    expect(own.map(({ name }) => name)).not.toContain("recovery");
  });
});
