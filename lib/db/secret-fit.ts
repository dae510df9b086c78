import type { Client } from "pg";

const NOTE = "secret_key_id";

/** The first secret to meet a database claims it. Any other could not read what that one encrypted. */
export async function secretFits(client: Client, keyId: string): Promise<boolean> {
  const claim = async () => (await client.query("SELECT value FROM note WHERE name = $1", [NOTE])).rows[0]?.value;
  // Read first, as the dashboard also asks this of a database that has turned read-only.
  if (!(await claim())) {
    await client.query("INSERT INTO note (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING", [NOTE, keyId]);
  }
  return (await claim()) === keyId;
}
