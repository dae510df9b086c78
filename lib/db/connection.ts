import { Client } from "pg";

const CONNECT_TIMEOUT_MS = 10_000;

/** A connection outside the pool and its time limits, for long work such as a migration or a backup. */
export async function withConnection<T>(url: string, work: (client: Client) => Promise<T>): Promise<T> {
  const client = new Client({
    connectionString: url,
    application_name: "hookwell",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  // A broken connection also fails the query in progress, which is where it is reported.
  client.on("error", () => {});
  try {
    await client.connect();
    return await work(client);
  } finally {
    await client.end();
  }
}
