/** Next calls this once, before it answers a request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === "nodejs") await (await import("@/app/_server/own-host")).startOwnHost();
}
