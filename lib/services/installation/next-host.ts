// How the Next app's process starts: forked by `hookwell serve`, or as the server on a host that runs only Next.
import { withConnection } from "@/lib/db/connection";
import { isDatabaseAway } from "@/lib/db/errors";
import { OperatorError } from "@/lib/platform/operator-error";
import { completeSettings, HANDED_OVER_SETTINGS, readConfiguration, type Settings } from "@/lib/platform/settings";
import { Refusal } from "@/lib/schemas/errors";
import { checkSecret, migrationsOf } from "./check";
import { storeSettings } from "./store";

const EXPANSION =
  "Next expands `$` in every variable that a .env file names, even in quotes. If a value has one, set it in the " +
  "environment, and take it out of the file.";

/** Next bundles several copies of a module, and reloads them in development. The global object outlives both. */
const shared = globalThis as { hookwellStart?: Promise<Settings> };

/**
 * This process's settings, once they are known to fit the database. A failure is not remembered, so a database that
 * was away is checked when it is back. Any other failure is printed, and becomes a refusal.
 */
export function checkedSettings(): Promise<Settings> {
  shared.hookwellStart ??= start().catch((error: unknown) => {
    shared.hookwellStart = undefined;
    if (isDatabaseAway(error)) throw error;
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
  return withConnection(settings.databaseUrl, async (client) => {
    const applied = await migrationsOf(client);
    const unknown = applied.find((name) => !builtMigrations().includes(name));
    if (unknown) throw new OperatorError(`A newer Hookwell has upgraded this database (${unknown}). Run that version.`);
    requireMigrations(applied);
    await checkSecret(client, settings.secret);
    await storeSettings(client, settings);
    return settings;
  });
}

/** next.config.js puts their names into the build, as a host may deploy it without the files. */
function builtMigrations(): string[] {
  return process.env.HOOKWELL_MIGRATIONS?.split(",") ?? [];
}

function requireMigrations(applied: string[]): void {
  const due = builtMigrations().find((name) => !applied.includes(name));
  if (due) throw new OperatorError(`The database lacks the migration ${due}. Run \`hookwell migrate\`.`);
}
