import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Pool } from "pg";
import type { Logger } from "pino";

/** Says "there may be work" to every worker. They poll too, so a lost signal costs time and nothing else. */
export interface WakeSignal {
  /** Call it after the commit: NOTIFY inside a transaction would serialise commits. */
  send(): void;
  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void;
  close(): Promise<void>;
}

/** As SQL. Channels belong to the whole database, which may hold an installation in each schema. */
const CHANNEL = "'hookwell_wake_' || hashtext(current_schema())";
const NOTIFY_GAP_MS = 10;
const RECONNECT_MS = 1_000;

export function createWakeSignal({
  pool,
  newConnection,
  log,
}: {
  pool: Pool;
  newConnection(): Client;
  log: Logger;
}): WakeSignal {
  const listeners = new Set<() => void>();
  const self = crypto.randomUUID();
  let connection: Client | undefined;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;
  let wanted = false;
  let notifying: Promise<void> | undefined;

  const ring = (): void => {
    for (const listener of listeners) listener();
  };
  const logFailure = (error: Error): void => log.debug({ err: error.message }, "The wake-up signal failed");

  async function notify(): Promise<void> {
    while (wanted) {
      wanted = false;
      await pool.query(`SELECT pg_notify(${CHANNEL}, $1)`, [self]).catch(logFailure);
      await sleep(NOTIFY_GAP_MS);
    }
    notifying = undefined;
  }

  function reconnect(): void {
    clearTimeout(retry);
    retry = setTimeout(connect, RECONNECT_MS).unref();
  }

  function connect(): void {
    if (closed) return;
    const client = newConnection();
    connection = client;
    client.on("error", logFailure).once("end", reconnect);
    client.on("notification", ({ payload }) => payload !== self && ring());
    client
      .connect()
      .then(() => client.query(`SELECT quote_ident(${CHANNEL}) AS channel`))
      .then(({ rows }) => client.query(`LISTEN ${rows[0].channel}`))
      .catch((error: Error) => {
        logFailure(error);
        client.off("end", reconnect).connection.stream.destroy();
        reconnect();
      });
  }

  return {
    send() {
      if (closed) return;
      ring();
      wanted = true;
      notifying ??= notify();
    },
    listen(listener) {
      listeners.add(listener);
      if (!connection) connect();
      return () => listeners.delete(listener);
    },
    async close() {
      closed = true;
      await Promise.all([notifying, connection?.end()]);
    },
  };
}
