/** Longer than the longest attempt, so that only a drain that is stuck meets it. */
const DRAIN_LIMIT_MS = 60_000;

/** Resolves at the first SIGINT or SIGTERM. Repeats are ignored: under npm, one Ctrl-C arrives twice. */
export async function stopSignal(): Promise<void> {
  await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  setTimeout(() => {
    console.error(`Hookwell did not stop within ${DRAIN_LIMIT_MS / 1000} s. What it held will be sent again.`);
    process.exit(1);
  }, DRAIN_LIMIT_MS).unref();
}
