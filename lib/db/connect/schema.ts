import { escapeLiteral } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import type { DatabaseUrl } from "./url";

/** What a database says of its schemas. A path lists only those that exist and that the role may use. */
export interface SchemaFacts {
  /** The server's own search path for this role. */
  usual: string[];
  /** The search path with the URL's `options` applied, and its text. */
  path: string[];
  pathText: string;
  installations: { schema: string; comment: string | null; mayWrite: boolean; mayCreate: boolean }[];
}

export interface SchemaChoice {
  schema: string;
  /** The schema that would have been used, had the tables not been found in another. */
  inPlaceOf?: string;
  /** Whether the tables are in use only as long as their mark allows it. */
  needsMark?: boolean;
}

const MARK = "Hookwell's migrations. Its tables are in the schema that was chosen for them.";

/** The comment on `hookwell_migration`, which says for what other schema, if any, these tables may be used. */
export function markFor({ inPlaceOf }: SchemaChoice): string {
  return inPlaceOf ? `${MARK} They also stand in for the schema ${inPlaceOf}.` : MARK;
}

/** Version 0.1.0 left no mark, and is the one version that could ignore the URL's schema. */
export function isMark(comment: string | null): boolean {
  return comment?.startsWith(MARK) ?? false;
}

/** Statements whose rows, merged, are the facts. They need one transaction. */
export function schemaFactsSql({ searchPath }: DatabaseUrl): string {
  return `
    SELECT to_json(current_schemas(false)) AS usual;
    ${searchPath === undefined ? "" : `SELECT set_config('search_path', ${escapeLiteral(searchPath)}, true);`}
    SELECT to_json(current_schemas(false)) AS path, current_setting('search_path') AS "pathText",
      (SELECT coalesce(json_agg(found), '[]') FROM (
        SELECT nspname AS schema, obj_description(c.oid, 'pg_class') AS comment,
          has_table_privilege(c.oid, 'INSERT') AS "mayWrite", has_schema_privilege(n.oid, 'CREATE') AS "mayCreate"
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = 'hookwell_migration'
      ) found) AS installations`;
}

/** The schema that the URL or the search path names first, unless this installation's tables are already in another. */
export function chooseSchema(url: DatabaseUrl, facts: SchemaFacts, pooled: boolean): SchemaChoice {
  const chosen = url.schema ?? facts.path[0] ?? firstNamed(facts.pathText);
  const installedIn = (schema: string) => facts.installations.find((found) => found.schema === schema);
  if (installedIn(chosen)) return { schema: chosen };

  // A schema that is created later can come before the tables' own on the path.
  const later = !url.schema && facts.path.find((schema) => installedIn(schema)?.mayWrite);
  if (later) return { schema: later, inPlaceOf: chosen };

  function standsIn(schema: string): boolean {
    const tables = installedIn(schema);
    // Version 0.1.0 needed CREATE at each start, and that outlasts the grants which an upgrade revokes.
    if (!tables?.mayWrite && !tables?.mayCreate) return false;
    return !isMark(tables.comment) || tables.comment === markFor({ schema, inPlaceOf: chosen });
  }
  // Version 0.1.0 ignored `schema`, and a pooler may have dropped its `options`.
  const ignored = url.schema || (pooled && url.searchPath);
  const found = ignored && (pooled ? facts.usual : facts.path).find(standsIn);
  return found ? { schema: found, inPlaceOf: chosen, needsMark: true } : { schema: chosen };
}

/** For a path none of whose schemas exists yet. */
function firstNamed(pathText: string): string {
  const names = [...pathText.matchAll(/"([^"]+)"|[^\s,"]+/g)].map(([bare, quoted]) => quoted ?? bare.toLowerCase());
  const name = names.find((candidate) => candidate !== "$user");
  if (!name) throw new OperatorError("The role's search_path names no schema. Add ?schema=hookwell to DATABASE_URL.");
  return name;
}

/** How to get a new installation in the chosen schema, although tables were found in another. */
export function separateSchemaCure({ schema, inPlaceOf }: SchemaChoice): string {
  return (
    `Hookwell's tables were found in the schema ${schema}. To leave them alone and use ${inPlaceOf}, run this once ` +
    `without a pooler, with options=-csearch_path=${inPlaceOf} in DATABASE_URL in place of schema.`
  );
}

/** On standard error, since what a command prints may be read by a script. */
export function warnOfStandIn({ schema, inPlaceOf }: SchemaChoice): void {
  if (!inPlaceOf) return;
  console.warn(
    `Warning: Hookwell is using the tables in the schema ${schema} in place of ${inPlaceOf}, which has none. ` +
      `If they are the right ones, set schema=${schema} in DATABASE_URL. If not, see docs/database.md#the-schema.`,
  );
}
