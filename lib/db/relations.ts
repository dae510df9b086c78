import type { Client } from "pg";
import type { Migration } from "./migrate";

const CREATED_OR_DROPPED = /^\s*(CREATE|DROP) (?:UNLOGGED )?(?:TABLE|SEQUENCE|VIEW) (?:IF (?:NOT )?EXISTS )?"?(\w+)/gim;

export interface Relation {
  oid: number;
  name: string;
  kind: "table" | "sequence" | "view";
}

/**
 * Hookwell's tables, views and sequences, in a schema that may hold another application's too. They are those that the
 * migrations create by name and have not dropped, and the sequences of their columns.
 */
export async function ownRelations(client: Client, migrations: Migration[]): Promise<Relation[]> {
  const names = new Set<string | undefined>();
  for (const [, verb, name] of migrations.flatMap(({ sql }) => [...sql.matchAll(CREATED_OR_DROPPED)])) {
    if (verb?.toUpperCase() === "CREATE") names.add(name);
    else names.delete(name);
  }
  const { rows } = await client.query<Relation>(
    `WITH named AS (
       SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
       WHERE nspname = current_schema() AND relname = ANY ($1)
     )
     SELECT oid, relname AS name, CASE relkind WHEN 'S' THEN 'sequence' WHEN 'v' THEN 'view' ELSE 'table' END AS kind
     FROM pg_class
     WHERE oid IN (TABLE named) OR relkind = 'S' AND oid IN (
       SELECT objid FROM pg_depend
       WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid IN (TABLE named))`,
    [["hookwell_migration", ...names]],
  );
  return rows;
}
