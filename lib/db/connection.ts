import { DatabaseClient } from "./connect/database-client";
import { readDatabaseUrl } from "./connect/url";

const CONNECT_TIMEOUT_MS = 10_000;

/** A connection outside the pool and its time limits. It is not yet open. */
export function newConnection(url: string): DatabaseClient {
  return new DatabaseClient(readDatabaseUrl(url), { connectTimeoutMs: CONNECT_TIMEOUT_MS });
}

/** For long work, such as a migration or a backup. */
export async function withConnection<T>(url: string, work: (client: DatabaseClient) => Promise<T>): Promise<T> {
  const client = newConnection(url);
  try {
    await client.connect();
    return await work(client);
  } finally {
    await client.end();
  }
}
