import { expect, it, onTestFinished } from "vitest";
import { createDatabase } from "@/e2e/support/database";
import { withConnection } from "./connection";
import { migrate, readMigrations } from "./migrate";

async function database(options?: { empty: boolean }): Promise<string> {
  const { url, drop } = await createDatabase(options);
  onTestFinished(drop);
  return url;
}

it("migrates once when several processes start together", async () => {
  const url = await database({ empty: true });
  const applied = await Promise.all(Array.from({ length: 5 }, () => migrate(url)));
  expect(applied.flat()).toEqual((await readMigrations()).map(({ name }) => name));
});

it("leaves nothing behind when a migration fails", async () => {
  const url = await database({ empty: true });
  await withConnection(url, (client) => client.query("CREATE TABLE worker (id int)"));
  await expect(migrate(url)).rejects.toThrow('"worker" already exists');
  const tables = await withConnection(url, (client) =>
    client.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"),
  );
  expect(tables.rows).toEqual([{ tablename: "worker" }]);
});

it("refuses a database that a newer version has upgraded", async () => {
  const url = await database();
  await withConnection(url, (client) => client.query("INSERT INTO hookwell_migration (name) VALUES ('9999_later')"));
  await expect(migrate(url)).rejects.toThrow(/newer Hookwell.*9999_later/);
});
