import { withConnection } from "@/lib/db/connection";
import { OperatorError } from "@/lib/platform/operator-error";
import { type Configuration, completeSettings } from "@/lib/platform/settings";
import type { Context, Runtime } from "@/lib/runtime/context";
import { createRuntime } from "@/lib/runtime/create";
import { becomeServer } from "@/lib/runtime/installation/become-server";
import { type Environment, systemActor } from "@/lib/schemas/actor";
import { prepareDatabase, reachDatabase } from "./database";

/**
 * A runtime on a migrated database. Closing it also stops an embedded database that it started.
 * A short command may borrow a running server's embedded database; a second server may not, as it would lose it.
 * Only a server's settings become the installation's.
 */
export async function openRuntime(
  configuration: Configuration,
  role: "server" | "worker" | "command" = "server",
): Promise<Runtime> {
  const database = await reachDatabase(configuration);
  if (database.borrowed && role !== "command") {
    throw new OperatorError(
      `Another Hookwell is already running on ${configuration.dataDir}. ` +
        "Stop it, or give this one its own folder with HOOKWELL_DATA_DIR.",
    );
  }
  const settings = completeSettings(configuration, database);
  try {
    await prepareDatabase(database);
    if (role === "server") await withConnection(settings.databaseUrl, (client) => becomeServer(client, settings));
  } catch (error) {
    await database.stop();
    throw error;
  }
  const runtime = createRuntime(settings);
  return { ...runtime, close: () => runtime.close().finally(database.stop) };
}

/** Calls a service for whoever is at the command line. */
export async function asOperator<T>(
  configuration: Configuration,
  environment: Environment,
  work: (ctx: Context) => Promise<T>,
): Promise<T> {
  const runtime = await openRuntime(configuration, "command");
  return work({ runtime, actor: systemActor(environment, "Command line") }).finally(runtime.close);
}
