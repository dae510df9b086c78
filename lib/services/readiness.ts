import type { Runtime } from "./context";

const PROBE = { text: "SELECT current_setting('transaction_read_only') = 'off' AS writable", query_timeout: 3_000 };

/** Whether events can be stored now. Anyone may ask, so callers share one query and cannot exhaust the pool. */
export function createReadinessCheck({ pool }: Runtime): () => Promise<boolean> {
  let running: Promise<boolean> | undefined;
  return () => {
    running ??= pool
      .query<{ writable: boolean }>(PROBE)
      .then(({ rows }) => rows[0]?.writable === true)
      .catch(() => false)
      .finally(() => {
        running = undefined;
      });
    return running;
  };
}
