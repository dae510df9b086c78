import type { Configuration } from "@/lib/platform/settings";
import { VERSION } from "@/lib/platform/version";
import { describeDays, readRetention } from "@/lib/runtime/installation/retention";
import { createSetupLink } from "@/lib/services/users/setup-link";
import { startServer } from "../server";
import { stopSignal } from "../signals";

export async function serveCommand(configuration: Configuration): Promise<void> {
  const stopped = stopSignal();
  const server = await startServer(configuration);
  const setupLink = await createSetupLink(server.runtime);
  const { history, payloads } = await readRetention(server.runtime.db);
  const hasUnknownProxy = configuration.publicUrl?.startsWith("https:") && configuration.trustedProxies.length === 0;
  const lines = [
    `Hookwell ${VERSION} is ready at ${server.url}`,
    configuration.databaseUrl ? "Data is in the database at DATABASE_URL" : `Data is in ${configuration.dataDir}`,
    `History is kept for ${describeDays(history)}${payloads < history ? `, payloads for ${describeDays(payloads)}` : ""}`,
    hasUnknownProxy &&
      "HOOKWELL_TRUSTED_PROXIES is unset: wrong passwords are limited for each account, not each visitor",
    !configuration.dispatch && "HOOKWELL_DISPATCH is off: sending is left to workers or the worker route",
    setupLink && `Create the first admin at ${setupLink}`,
  ];
  console.log(lines.filter(Boolean).join("\n"));
  await stopped;
  await server.stop();
}
