import { escapeLiteral } from "pg";
import { OperatorError } from "@/lib/platform/operator-error";
import type { DatabaseClient } from "./connect/database-client";
import { isMark, markFor, separateSchemaCure } from "./connect/schema";

/**
 * Waits until no other process is changing the tables or their grants. The lock ends with the caller's transaction, so
 * it also holds behind a transaction pooler. Returns the quoted name of the role that owns the tables, if there are
 * any. This connection's role must be it or its member.
 */
export async function lockAsOwner(client: DatabaseClient): Promise<string | undefined> {
  const { session } = client;
  await client.query("SELECT pg_advisory_xact_lock(hashtext('hookwell migrations'), hashtext($1))", [session.schema]);
  const { rows } = await client.query<{ owner: string; role: string; member: boolean }>(
    `SELECT relowner::regrole::text AS owner, quote_ident(current_user) AS role, pg_has_role(relowner, 'USAGE') AS member
     FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $1 AND relname = 'hookwell_migration'`,
    [session.schema],
  );
  const [found] = rows;
  if (!found || found.member) return found?.owner;
  throw new OperatorError(
    `Hookwell's tables in the schema ${session.schema} belong to the role ${found.owner}. Connect as that role, or run ` +
      `GRANT ${found.owner} TO ${found.role}. ` +
      (session.inPlaceOf
        ? separateSchemaCure(session)
        : "For a separate installation, choose another schema in DATABASE_URL."),
  );
}

/** Marks tables that have no mark yet, so that from now on they stand in for no schema but the one this client chose. */
export async function markTables(client: DatabaseClient): Promise<void> {
  const { rows } = await client.query("SELECT obj_description('hookwell_migration'::regclass, 'pg_class') AS comment");
  const [{ comment }] = rows;
  const { session } = client;
  if (!isMark(comment)) {
    await client.query(`COMMENT ON TABLE hookwell_migration IS ${escapeLiteral(markFor(session))}`);
  } else if (session.needsMark && comment !== markFor(session)) {
    throw new OperatorError(
      `A server that asks for another schema has just taken the tables in ${session.schema}. ` +
        `Started again, this one gets tables of its own in ${session.inPlaceOf}.`,
    );
  }
}
