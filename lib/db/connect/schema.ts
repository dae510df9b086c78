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
  installations: { schema: string; owned: boolean; marked: boolean }[];
}

export interface SchemaChoice {
  schema: string;
  /** The schema that would have been used, had the tables not been found in another. */
  inPlaceOf?: string;
}

/** On `hookwell_migration`. Version 0.1.0 left none, and is the one version that could ignore the URL's schema. */
export const INSTALLATION_MARK = "Hookwell's migrations. Its tables are in the schema that was chosen for them.";

/** Statements whose rows, merged, are the facts. They need one transaction. */
export function schemaFactsSql({ searchPath }: DatabaseUrl): string {
  return `
    SELECT to_json(current_schemas(false)) AS usual;
    ${searchPath === undefined ? "" : `SELECT set_config('search_path', ${escapeLiteral(searchPath)}, true);`}
    SELECT to_json(current_schemas(false)) AS path, current_setting('search_path') AS "pathText",
      (SELECT coalesce(json_agg(found), '[]') FROM (
        SELECT nspname AS schema, pg_has_role(relowner, 'USAGE') AS owned,
          obj_description(c.oid, 'pg_class') IS NOT DISTINCT FROM ${escapeLiteral(INSTALLATION_MARK)} AS marked
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = 'hookwell_migration'
      ) found) AS installations`;
}

/** The schema that the URL or the search path names first, unless this installation's tables are already in another. */
export function chooseSchema(url: DatabaseUrl, facts: SchemaFacts, pooled: boolean): SchemaChoice {
  const chosen = url.schema ?? facts.path[0] ?? firstNamed(facts.pathText);
  const installedIn = (schema: string) => facts.installations.find((found) => found.schema === schema);
  if (installedIn(chosen)) return { schema: chosen };

  // A schema that is created later can come before the tables' own on the path.
  const later = url.schema ? [] : facts.path;
  // Version 0.1.0 ignored `schema`, and a pooler may have dropped its `options`.
  const unmarked = (pooled ? facts.usual : facts.path).filter((schema) => !installedIn(schema)?.marked);
  const found = [...later, ...unmarked].find((schema) => installedIn(schema)?.owned);
  return found ? { schema: found, inPlaceOf: chosen } : { schema: chosen };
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
