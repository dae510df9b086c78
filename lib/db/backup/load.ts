import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { escapeIdentifier } from "pg";
import { from as copyFrom } from "pg-copy-streams";
import type { DatabaseClient } from "@/lib/db/connect/database-client";
import { separateSchemaCure } from "@/lib/db/connect/schema";
import { OperatorError } from "@/lib/platform/operator-error";
import { migrationsOf } from "../applied-migrations";
import { applyMigrations, readMigrations } from "../migrate";
import { lockAsOwner } from "../ownership";
import { ownRelations } from "../relations";
import { secretFits } from "../secret-fit";
import { copyTarget, type Manifest, tableFile } from "./manifest";

/**
 * One transaction: the schema as it was, the rows, then any newer migrations. A failure leaves the database empty.
 * Returns the tables that it left out: a backup by version 0.1.0 also holds those of any application in its schema.
 */
export async function loadBackup(
  client: DatabaseClient,
  folder: string,
  manifest: Manifest,
  keyId: string,
): Promise<string[]> {
  const migrations = await readMigrations();
  const original = migrations.filter(({ name }) => manifest.migrations.includes(name));
  if (original.length < manifest.migrations.length) {
    throw new OperatorError("A newer Hookwell made this backup. Restore it with that version.");
  }
  await client.query("BEGIN");
  const { session } = client;
  await lockAsOwner(client);
  if ((await migrationsOf(client)).length > 0) {
    throw new OperatorError(
      "This database has already been used by Hookwell, and a restore never overwrites one. " +
        (session.inPlaceOf
          ? separateSchemaCure(session)
          : "Set DATABASE_URL to an empty database or schema, or HOOKWELL_DATA_DIR to a new folder."),
    );
  }
  await applyMigrations(client, original);
  const relations = await ownRelations(client, original);
  const isOwn = ({ name }: { name: string }) => relations.some((relation) => relation.name === name);
  for (const table of manifest.tables.filter(isOwn)) {
    const file = tableFile(folder, table);
    const rows = client.query(copyFrom(`COPY ${copyTarget(table)} FROM STDIN`));
    await pipeline(createReadStream(file), createGunzip(), rows).catch((error: Error) => {
      throw new OperatorError(`${file} could not be loaded, so nothing was restored: ${error.message}`);
    });
    if (rows.rowCount !== table.rows) {
      throw new OperatorError(`${file} has ${rows.rowCount} rows of ${table.rows}, so nothing was restored.`);
    }
  }
  for (const { name, value } of manifest.sequences.filter(isOwn)) {
    await client.query("SELECT setval(quote_ident($1), $2)", [name, value]);
  }
  if (!(await secretFits(client, keyId))) {
    throw new OperatorError(
      "HOOKWELL_SECRET does not fit this backup, so nothing was restored. " +
        `Set it to ${manifest.secret ? "the `secret` in the backup's manifest.json" : "the value it had then"}.`,
    );
  }
  await applyMigrations(client, migrations);
  const tables = (await ownRelations(client, migrations)).filter(({ kind }) => kind === "table");
  await client.query(`ANALYZE ${tables.map(({ name }) => escapeIdentifier(name)).join(", ")}; COMMIT`);
  return manifest.tables.filter((table) => !isOwn(table)).map(({ name }) => name);
}
