// How the Next app's process starts: forked by `hookwell serve`, or as the server on a host that runs only Next.
import type { Logger } from "pino";
import { appliedMigrations, migrationsOf } from "@/lib/db/applied-migrations";
import { warnOfStandIn } from "@/lib/db/connect/schema";
import { withConnection } from "@/lib/db/connection";
import { isDatabaseAway } from "@/lib/db/errors";
import { revokeFromOthers } from "@/lib/db/grants";
import type { Migration } from "@/lib/db/migrate";
import { lockAsOwner } from "@/lib/db/ownership";
import { ownRelations } from "@/lib/db/relations";
import { createLog } from "@/lib/platform/log";
import { OperatorError } from "@/lib/platform/operator-error";
import { completeSettings, HANDED_OVER_SETTINGS, readConfiguration, type Settings } from "@/lib/platform/settings";
import { Refusal } from "@/lib/schemas/errors";
import type { Runtime } from "./context";
import { createRuntime } from "./create";
import { becomeServer } from "./installation/become-server";
import { checkSecret } from "./installation/check-secret";
import { logOutage } from "./outage-log";

const EXPANSION =
  "Next expands `$` in every variable that a .env file names, even in quotes. If a value has one, set it in the " +
  "environment, and take it out of the file.";

/** Next bundles several copies of a module, and reloads them in development. The global object outlives both. */
const shared = globalThis as {
  hookwellStart?: Promise<Settings>;
  hookwellStartLog?: Logger;
  hookwellRuntime?: Runtime;
};

/** The one runtime of the Next app's process. There is none until its settings are known to fit the database. */
export async function sharedRuntime(): Promise<Runtime> {
  const settings = await checkedSettings();
  shared.hookwellRuntime ??= createRuntime(settings);
  return shared.hookwellRuntime;
}

/** For as long as this process has no runtime. There is only one, as an outage is throttled for each logger. */
export function startLog(): Logger {
  shared.hookwellStartLog ??= createLog("info");
  return shared.hookwellStartLog;
}

/**
 * This process's settings, once they are known to fit the database. A failure is not remembered, so a database that
 * was away is checked when it is back. Any other failure is printed, and becomes a refusal.
 */
export function checkedSettings(): Promise<Settings> {
  shared.hookwellStart ??= start().catch((error: unknown) => {
    shared.hookwellStart = undefined;
    if (isDatabaseAway(error)) {
      logOutage(startLog(), error, "Hookwell cannot start yet");
      throw error;
    }
    console.error(error instanceof OperatorError ? error.message : `Hookwell cannot start: ${error}`);
    throw new Refusal("service_unavailable", "Hookwell could not start. Its log has the reason.");
  });
  return shared.hookwellStart;
}

export function hostSettings(): Settings {
  const configuration = readConfiguration(process.env);
  const { databaseUrl, secret } = configuration;
  if (!databaseUrl || !secret) {
    throw new OperatorError("Set DATABASE_URL, or start the dashboard with `hookwell serve`.");
  }
  return completeSettings(configuration, { databaseUrl, secret });
}

function blameExpansion(error: unknown): never {
  const concernsSecret = error instanceof OperatorError && error.message.includes("HOOKWELL_SECRET");
  throw concernsSecret ? new OperatorError(`${error.message}\n${EXPANSION}`) : error;
}

async function start(): Promise<Settings> {
  const handedOver = process.env[HANDED_OVER_SETTINGS];
  return handedOver ? startForked(JSON.parse(handedOver)) : startAlone().catch(blameExpansion);
}

/** Its server is running already, and may go on while a newer one upgrades the database. */
function startForked(settings: Settings): Promise<Settings> {
  startLog().level = settings.logLevel;
  return withConnection(settings.databaseUrl, async (client) => {
    requireMigrations(await migrationsOf(client));
    await checkSecret(client, settings.secret);
    return settings;
  });
}

async function startAlone(): Promise<Settings> {
  // Its settings may not be the server's, and must not be stored.
  if (process.env.NEXT_PHASE === "phase-production-build") throw new OperatorError("A build may not use the database.");
  const settings = hostSettings();
  startLog().level = settings.logLevel;
  return withConnection(settings.databaseUrl, async (client) => {
    warnOfStandIn(client.session);
    await client.query("BEGIN");
    await lockAsOwner(client);
    const applied = await appliedMigrations(client, builtMigrations());
    requireMigrations(applied.map(({ name }) => name));
    await checkSecret(client, settings.secret);
    await revokeFromOthers(client, await ownRelations(client, applied));
    await client.query("COMMIT");
    await becomeServer(client, settings);
    return settings;
  });
}

/** next.config.js puts them into the build, as a host may deploy it without the files. */
function builtMigrations(): Migration[] {
  return JSON.parse(process.env.HOOKWELL_MIGRATIONS ?? "[]");
}

function requireMigrations(applied: string[]): void {
  const due = builtMigrations().find(({ name }) => !applied.includes(name));
  if (due) throw new OperatorError(`The database lacks the migration ${due.name}. Run \`hookwell migrate\`.`);
}
