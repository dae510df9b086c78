import { readdir, readFile } from "node:fs/promises";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { Pool, type QueryConfig, types } from "pg";
import { expect, it, onTestFinished } from "vitest";
import { createDatabase } from "@/e2e/support/database";
import { withConnection } from "./connection";

const WASM = "node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm";
const [NAME_ARRAY, TEXT_ARRAY] = [1003, 1009];
/** The engine reads the catalogue, two of whose types Prisma's adapter does not know. */
const KNOWN_TYPE: Record<number, number> = { [types.builtins.CHAR]: types.builtins.TEXT, [NAME_ARRAY]: TEXT_ARRAY };
/** The schema declares these `json` columns as text, for which Prisma has no other notation. */
const FILTERS_AS_TEXT =
  "ALTER TABLE endpoint ALTER filter TYPE text; ALTER TABLE endpoint_revision ALTER filter TYPE text";

function cataloguePool(connectionString: string): Pool {
  const pool = new Pool({ connectionString }).on("error", () => {});
  const plainQuery = pool.query.bind(pool);
  async function query(config: QueryConfig, values?: unknown[]) {
    const getTypeParser = (oid: number) => config.types?.getTypeParser(KNOWN_TYPE[oid] ?? oid, "text");
    const result = await plainQuery({ ...config, types: { getTypeParser } }, values);
    for (const field of result.fields) field.dataTypeID = KNOWN_TYPE[field.dataTypeID] ?? field.dataTypeID;
    // Two kinds of constraint crash the engine: checks, which the schema cannot express, and the NOT NULLs that
    // PostgreSQL 18 lists, which the columns also give.
    const kind = result.fields.findIndex(({ name }) => name === "constraint_type");
    return { ...result, rows: result.rows.filter((row) => !["c", "n"].includes(row[kind])) };
  }
  return Object.assign(pool, { query });
}

/** The SQL that would make a migrated database, after `change`, match the Prisma schema. */
async function drift(change = "SELECT 1"): Promise<string | null> {
  const database = await createDatabase();
  onTestFinished(database.drop);
  const pool = cataloguePool(database.url);
  onTestFinished(() => pool.end());
  await withConnection(database.url, (client) => client.query(`${FILTERS_AS_TEXT}; ${change}`));

  const names = (await readdir("prisma")).filter((name) => name.endsWith(".prisma"));
  const files = await Promise.all(
    names.map(async (path) => ({ path, content: await readFile(`prisma/${path}`, "utf8") })),
  );
  const engine = await bindings.SchemaEngine.new(
    { datamodels: files.map(({ path, content }) => [path, content]) },
    () => {},
    bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool)),
  );
  const { stdout } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "prisma" },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: null,
    filters: { externalTables: ["public.hookwell_migration"], externalEnums: [] },
  });
  return stdout;
}

const { instance } = await WebAssembly.instantiate(await readFile(WASM), { "./schema_engine_bg.js": bindings });
bindings.__wbg_set_wasm(instance.exports);
(instance.exports.__wbindgen_start as () => void)();

it("has migrations that build what the Prisma schema describes", async () => {
  expect((await drift())?.trim()).toBe("-- This is an empty migration.");
});

it("would notice if they did not", async () => {
  expect(await drift("ALTER TABLE note ALTER value DROP NOT NULL")).toContain('ALTER COLUMN "value" SET NOT NULL');
});
