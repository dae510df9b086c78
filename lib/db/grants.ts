import type { Client } from "pg";
import type { Relation } from "./relations";

/** `regrole` and `regclass` quote their names. A table's REVOKE also covers its columns, and works on a sequence. */
const GRANTED = `
  SELECT c.oid::regclass::text AS relation,
    string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', ') AS roles
  FROM pg_class c,
    LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped) lists (acl),
    aclexplode(acl)
  WHERE c.oid = ANY ($1) AND grantee <> relowner
  GROUP BY c.oid`;

/** A database's default privileges can open each new table to other roles, even to one that anyone may use. */
export async function revokeFromOthers(client: Client, relations: Relation[]): Promise<void> {
  const { rows } = await client.query<{ relation: string; roles: string }>(GRANTED, [relations.map(({ oid }) => oid)]);
  for (const { relation, roles } of rows) await client.query(`REVOKE ALL ON ${relation} FROM ${roles} CASCADE`);
}
