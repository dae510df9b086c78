import { type Connection, escapeIdentifier, escapeLiteral } from "pg";

/** What Hookwell relies on, whatever the defaults of the server, the database or the role. */
const FIXED = {
  // pg and Prisma read and write values as text, in these forms only. Prisma's times have no offset.
  TimeZone: "UTC",
  DateStyle: "ISO, MDY",
  IntervalStyle: "postgres",
  bytea_output: "hex",
  extra_float_digits: "1",
  // What the text of a statement or an array means.
  standard_conforming_strings: "on",
  array_nulls: "on",
  transform_null_equals: "off",
  // Each caller has a deadline that suits its work. A backup or a migration has none.
  statement_timeout: "0",
  lock_timeout: "0",
  idle_in_transaction_session_timeout: "0",
  idle_session_timeout: "0",
  // Compiling a query costs more than any of ours takes.
  jit: "off",
};

/** A statement that has waited for a lock must see what the holder wrote, where a stricter level would fail it. */
const ISOLATION = "'read committed'";

export interface SettingFacts {
  synchronousCommit: string;
  /** Null before PostgreSQL 17. */
  transactionTimeout: string | null;
}

/** It also lifts the timeouts for the rest of its own transaction. */
export const SETTING_FACTS_SQL = `
  SET LOCAL statement_timeout = 0;
  SELECT current_setting('synchronous_commit') AS "synchronousCommit",
    CASE WHEN current_setting('transaction_timeout', true) IS NOT NULL
      THEN set_config('transaction_timeout', '0', true) END AS "transactionTimeout"`;

export interface SessionSettings {
  schema: string;
  values: [name: string, value: string][];
}

export function settingsFor(schema: string, { synchronousCommit, transactionTimeout }: SettingFacts): SessionSettings {
  const values = {
    ...FIXED,
    // Every other value flushes a commit to disk, and says how long the operator wants to wait for replicas.
    synchronous_commit: synchronousCommit === "off" ? "on" : synchronousCommit,
    ...(transactionTimeout !== null && { transaction_timeout: "0" }),
  };
  return { schema, values: Object.entries(values) };
}

function assignments({ schema, values }: SessionSettings): string[] {
  return [`search_path = ${escapeIdentifier(schema)}`, ...values.map(([name, value]) => `${name} = '${value}'`)];
}

/** For a direct connection, which keeps them. */
export function sessionSql(settings: SessionSettings): string {
  return [`default_transaction_isolation = ${ISOLATION}`, ...assignments(settings)].map((a) => `SET ${a};`).join("");
}

/**
 * For a connection to a pooler, where each transaction may get another session, shared with other programs. Every
 * transaction then starts with the settings, which end with it. They go in the same message or batch as its first
 * statement, so a lone statement still takes one round trip, and commits even if this process freezes.
 */
export function setInEachTransaction(connection: Connection, settings: SessionSettings): void {
  const isolation = `transaction_isolation = ${ISOLATION}`;
  // Not a SELECT, after which a BEGIN could no longer choose its isolation level.
  const beforeText = [isolation, ...assignments(settings)].map((assignment) => `SET LOCAL ${assignment};`);
  // Not SET LOCAL, which logs a warning when it comes in a message of its own.
  const calls = [["search_path", escapeIdentifier(settings.schema)] as const, ...settings.values].map(
    ([name, value]) => `set_config('${name}', ${escapeLiteral(value)}, true)`,
  );
  const beforeParse = [`SET ${isolation}`, `SELECT ${calls.join(", ")}`];

  const [emit, query, parse] = [
    connection.emit.bind(connection),
    connection.query.bind(connection),
    connection.parse.bind(connection),
  ];
  let inTransaction = false;
  let repliesToHide = 0;

  connection.query = (text) => {
    // VACUUM refuses to share a transaction.
    if (inTransaction || text.startsWith("VACUUM")) return query(text);
    repliesToHide = beforeText.length;
    query(beforeText.join("") + text);
  };
  connection.parse = (statement, more) => {
    for (const text of inTransaction ? [] : beforeParse) {
      repliesToHide++;
      parse({ name: "", text, types: [] }, true);
      connection.bind({}, true);
      connection.execute({}, true);
    }
    parse(statement, more);
  };
  connection.emit = (event: string, message?: { status?: string }) => {
    if (event === "readyForQuery") {
      inTransaction = message?.status !== "I";
      repliesToHide = 0;
    } else if (repliesToHide > 0 && (event === "dataRow" || event === "commandComplete")) {
      if (event === "commandComplete") repliesToHide--;
      return true;
    }
    return emit(event, message);
  };
}
