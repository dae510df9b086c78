import type { Client } from "pg";

const NOTE = "secret_key_id";

/** The first secret to meet a database claims it. Any other could not read what that one encrypted. */
export async function secretFits(client: Client, keyId: string): Promise<boolean> {
  await client.query("INSERT INTO note (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", [NOTE, keyId]);
  const { rows } = await client.query<{ value: string }>("SELECT value FROM note WHERE name = $1", [NOTE]);
  return rows[0]?.value === keyId;
}
