import type { Configuration } from "@/lib/platform/settings";
import { VERSION } from "@/lib/platform/version";
import { createSetupLink } from "@/lib/services/users/setup-link";
import { startServer } from "../server";
import { stopSignal } from "../signals";

export async function serve(configuration: Configuration): Promise<void> {
  const stopped = stopSignal();
  const server = await startServer(configuration);
  const setupLink = await createSetupLink(server.runtime);
  const lines = [
    `Hookwell ${VERSION} is ready at ${server.url}`,
    configuration.databaseUrl ? "Data is in the database at DATABASE_URL" : `Data is in ${configuration.dataDir}`,
    !configuration.dispatch && "HOOKWELL_DISPATCH is off: sending is left to workers or the worker route",
    setupLink && `Create the first admin at ${setupLink}`,
  ];
  console.log(lines.filter(Boolean).join("\n"));
  await stopped;
  await server.stop();
}
