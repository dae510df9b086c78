import { warnOfStandIn } from "@/lib/db/connect/schema";
import { withConnection } from "@/lib/db/connection";
import { startEmbedded } from "@/lib/db/embedded/embedded";
import { folderPaths, keptSecret } from "@/lib/db/embedded/folder";
import { migrate } from "@/lib/db/migrate";
import { OperatorError } from "@/lib/platform/operator-error";
import type { Configuration } from "@/lib/platform/settings";
import { checkSecret } from "@/lib/runtime/installation/check-secret";

export interface Database {
  databaseUrl: string;
  secret: string;
  /** Whether this is the embedded database of another process that is running now. */
  borrowed: boolean;
  stop(): Promise<void>;
}

const OLDEST_POSTGRES = 15;

/** The database that the settings name, or else the embedded one, running. */
export async function reachDatabase({ databaseUrl, secret, dataDir }: Configuration): Promise<Database> {
  if (databaseUrl && secret) {
    await checkServer(databaseUrl);
    return { databaseUrl, secret, borrowed: false, stop: async () => {} };
  }
  const { url, owned, stop } = await startEmbedded(dataDir);
  return { databaseUrl: url, secret: secret ?? keptSecret(folderPaths(dataDir).secret), borrowed: !owned, stop };
}

export async function prepareDatabase({ databaseUrl, secret }: Database): Promise<void> {
  await migrate(databaseUrl, (client) => checkSecret(client, secret)).catch((error: Error) => {
    if (error instanceof OperatorError) throw error;
    throw new OperatorError(`The database could not be migrated: ${error.message}`);
  });
}

async function checkServer(url: string): Promise<void> {
  const { rows } = await withConnection(url, (client) => {
    warnOfStandIn(client.session);
    return client.query(`SELECT current_setting('server_version_num')::int / 10000 AS major,
                                current_setting('server_encoding') AS encoding`);
  }).catch((error: NodeJS.ErrnoException) => {
    throw new OperatorError(`DATABASE_URL leads to no usable database: ${error.message || error.code}`);
  });
  const [{ major, encoding }] = rows;
  if (major < OLDEST_POSTGRES) {
    throw new OperatorError(`DATABASE_URL leads to PostgreSQL ${major}. Hookwell needs ${OLDEST_POSTGRES} or later.`);
  }
  if (encoding !== "UTF8") {
    throw new OperatorError(`DATABASE_URL leads to a ${encoding} database. Create one with ENCODING 'UTF8'.`);
  }
}
