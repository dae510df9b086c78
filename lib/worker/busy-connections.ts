import type { Pool, PoolClient } from "pg";

/** Returns a function that ends the pool's connections that are in use, which fails their queries at once. */
export function watchBusyConnections(pool: Pool): () => void {
  const busy = new Set<PoolClient>();
  pool.on("acquire", (client) => busy.add(client)).on("release", (_error, client) => busy.delete(client));
  return () => {
    for (const client of busy) void client.end();
  };
}
