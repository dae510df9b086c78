import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { applyMigrations, migrate, readMigrations } from "@/lib/db/migrate";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { envFor, roleForTest, sql } from "../support/database-admin";
import { emptyDatabaseForTest, folderForTest } from "../support/for-test";
import { runHookwell } from "../support/process";

/** A database that opens every new table to another role, as Supabase's do, with one table of another application. */
async function generousDatabase() {
  const url = await emptyDatabaseForTest();
  const anon = await roleForTest(url);
  await sql(
    url,
    `ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO ${anon.name}, PUBLIC;
     ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO ${anon.name} WITH GRANT OPTION;
     CREATE TABLE invoice (id serial)`,
  );
  const usable = `
    SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE
      WHEN relkind = 'S' THEN has_sequence_privilege(oid, 'USAGE, SELECT, UPDATE')
      WHEN relkind <> 'i' THEN has_table_privilege(oid, 'DELETE, TRUNCATE, TRIGGER')
        OR has_any_column_privilege(oid, 'SELECT, INSERT, UPDATE, REFERENCES') END
    ORDER BY relname`;
  async function expectClosed(): Promise<void> {
    expect(await sql(anon.url, usable)).toEqual([{ relname: "invoice" }, { relname: "invoice_id_seq" }]);
    await expect(sql(anon.url, "SELECT data FROM event")).rejects.toThrow("permission denied");
  }
  return { url, anon, env: envFor(url), expectClosed };
}

async function migrateFurther(url: string, sql: string): Promise<void> {
  const migrations = [...(await readMigrations()), { name: "9999_later", sql }];
  await withConnection(url, async (client) => {
    await client.query("BEGIN");
    await applyMigrations(client, migrations);
    await client.query("COMMIT");
  });
}

it("closes its tables to other roles at a first start, an upgrade, a restore and a later migration", async () => {
  const { url, anon, env, expectClosed } = await generousDatabase();
  expect(await runHookwell(["migrate"], { env })).toMatchObject({ code: 0 });
  await expectClosed();

  await sql(url, `GRANT ALL ON ALL TABLES IN SCHEMA public TO ${anon.name}; GRANT SELECT (data) ON event TO PUBLIC`);
  await migrate(url);
  await expectClosed();

  const backup = await folderForTest();
  const copy = await generousDatabase();
  expect(await runHookwell(["backup", backup], { env })).toMatchObject({ code: 0 });
  expect(await runHookwell(["restore", backup], { env: copy.env })).toMatchObject({ code: 0 });
  await copy.expectClosed();

  await migrateFurther(url, "CREATE TABLE later (id int GENERATED ALWAYS AS IDENTITY);\nCREATE SEQUENCE later_number;");
  await expectClosed();
});

it("serves a member of the owner's role, whoever migrates, and tells any other role how to become one", async () => {
  const url = await emptyDatabaseForTest();
  const [owner, other] = [await roleForTest(url), await roleForTest(url)];
  await sql(url, `GRANT CREATE ON SCHEMA public TO ${owner.name}`);
  await migrate(owner.url);
  const cure = `GRANT ${owner.name} TO ${other.name}`;
  await expect(migrate(other.url)).rejects.toThrow(cure);
  await sql(url, cure);
  expect(await migrate(other.url)).toEqual([]);

  await migrateFurther(url, "CREATE TABLE later (id int)");
  expect(await sql(other.url, "SELECT FROM later, event")).toEqual([]);
});

it("opens the manual's reporting view to one role, and only for reading", async () => {
  const { url, anon, expectClosed } = await generousDatabase();
  const analyst = await roleForTest(url);
  await migrate(url);
  const manual = await readFile(join(PACKAGE_ROOT, "docs/database.md"), "utf8");
  const [, recipe = ""] = manual.match(/```sql\n([^`]*CREATE VIEW[^`]*)```/) ?? [];
  await sql(url, recipe.replaceAll("analyst", analyst.name).replace("SCHEMA hookwell", "SCHEMA public"));
  await expectClosed();
  await migrate(url);
  expect(await sql(analyst.url, "SELECT * FROM event_report")).toEqual([]);
  await expect(sql(anon.url, "SELECT FROM event_report")).rejects.toThrow("permission denied");
  await expect(sql(analyst.url, "SELECT data FROM event")).rejects.toThrow("permission denied");
  await sql(url, `GRANT ALL ON event_report TO ${analyst.name}`);
  await expect(sql(analyst.url, "DELETE FROM event_report")).rejects.toThrow("cannot delete from view");
});
