import { OperatorError } from "@/lib/platform/operator-error";
import { type Configuration, completeSettings } from "@/lib/platform/settings";
import { type Environment, systemActor } from "@/lib/schemas/actor";
import type { Context, Runtime } from "@/lib/services/context";
import { createRuntime } from "@/lib/services/runtime";
import { prepareDatabase, reachDatabase } from "./database";

/**
 * A runtime on a migrated database. Closing it also stops an embedded database that it started.
 * A short command may borrow a running server's embedded database; a second server may not, as it would lose it.
 */
export async function openRuntime(configuration: Configuration, { mayBorrow = false } = {}): Promise<Runtime> {
  const database = await reachDatabase(configuration);
  if (database.borrowed && !mayBorrow) {
    throw new OperatorError(
      `Another Hookwell is already running on ${configuration.dataDir}. ` +
        "Stop it, or give this one its own folder with HOOKWELL_DATA_DIR.",
    );
  }
  await prepareDatabase(database).catch(async (error) => {
    await database.stop();
    throw error;
  });
  const runtime = createRuntime(completeSettings(configuration, database));
  return { ...runtime, close: () => runtime.close().finally(database.stop) };
}

/** Calls a service for whoever is at the command line. */
export async function asOperator<T>(
  configuration: Configuration,
  environment: Environment,
  work: (ctx: Context) => Promise<T>,
): Promise<T> {
  const runtime = await openRuntime(configuration, { mayBorrow: true });
  return work({ runtime, actor: systemActor(environment, "Command line") }).finally(runtime.close);
}
