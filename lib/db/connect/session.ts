import type { Client, QueryResult } from "pg";
import { chooseSchema, type SchemaChoice, type SchemaFacts, schemaFactsSql } from "./schema";
import { SETTING_FACTS_SQL, type SettingFacts, sessionSql, setInEachTransaction, settingsFor } from "./settings";
import type { DatabaseUrl } from "./url";

const PATIENCE_MS = 10_000;

/** What a connection found when it opened. */
export interface Session extends SchemaChoice {
  /** Whether it leads to a pooler, and so may lose what it sets or prepares. */
  pooled: boolean;
  readOnly: boolean;
}

interface Facts extends SchemaFacts, SettingFacts {
  pid: number;
  readOnly: boolean;
}

/** Gives a new connection Hookwell's schema and settings. The schema is looked for unless it is `known`. */
export async function setUpSession(
  client: Client & { processID?: number },
  url: DatabaseUrl,
  known?: string,
): Promise<Session> {
  // pg's types do not know that several statements give a result each.
  const run = async (text: string): Promise<QueryResult[]> => {
    const query = { text, query_timeout: url.connectTimeoutMs ?? PATIENCE_MS };
    return [await client.query(query)].flat();
  };
  const results = await run(`
    ${SETTING_FACTS_SQL};
    SELECT pg_backend_pid() AS pid, current_setting('transaction_read_only') = 'on' AS "readOnly";
    ${known ? "" : schemaFactsSql(url)}`);
  const facts: Facts = Object.assign({}, ...results.flatMap(({ rows }) => rows));
  // A pooler makes up the process id that it announces, as it has no one backend to name.
  const pooled = facts.pid !== client.processID;
  const choice = known ? { schema: known } : chooseSchema(url, facts, pooled);
  const settings = settingsFor(choice.schema, facts);
  if (pooled) setInEachTransaction(client.connection, settings);
  else await run(sessionSql(settings));
  return { ...choice, pooled, readOnly: facts.readOnly };
}
