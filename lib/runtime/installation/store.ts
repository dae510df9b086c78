import { setTimeout as sleep } from "node:timers/promises";
import type { Pool } from "pg";
import type { Logger } from "pino";
import { insertSelect } from "@/lib/db/sql/columns";
import { StatementParameters } from "@/lib/db/sql/parameters";
import { createLog } from "@/lib/platform/log";
import type { Settings } from "@/lib/platform/settings";
import { sendingWorkers } from "@/lib/queue/lanes/heartbeat";
import { DEFAULT_RETENTION_DAYS, describeDays, retentionOf, type StoredRetention } from "./retention";
import { outcomeDifferences, ownSendingSettings, SENDING_COLUMNS, type SendingSettings } from "./sending";

type Stored = StoredRetention & SendingSettings & { revision: number };

const COLUMNS = `
  revision, retention_days AS "retentionDays", payload_retention_days AS "payloadRetentionDays", ${SENDING_COLUMNS}`;

const parameters = new StatementParameters<StoredRetention & SendingSettings>();
const RETENTION_DAYS = parameters.one("float8", (settings) => settings.retentionDays);

const STORE = `
  WITH after AS (
    ${insertSelect("installation AS stored", {
      retention_days: `coalesce(${RETENTION_DAYS}, ${DEFAULT_RETENTION_DAYS})`,
      payload_retention_days: parameters.one("float8", (settings) => settings.payloadRetentionDays),
      allow_networks: parameters.array("text", (settings) => settings.allowNetworks),
      extra_authorities: parameters.one("text", (settings) => settings.extraAuthorities),
      public_url: parameters.one("text", (settings) => settings.publicUrl),
      revision: "1",
    })}
    ON CONFLICT (id) DO UPDATE SET
      retention_days = coalesce(${RETENTION_DAYS}, stored.retention_days),
      payload_retention_days = coalesce(excluded.payload_retention_days, stored.payload_retention_days),
      allow_networks = excluded.allow_networks, extra_authorities = excluded.extra_authorities,
      public_url = excluded.public_url, revision = stored.revision + 1
    RETURNING ${COLUMNS}
  )
  SELECT (SELECT to_json(before) FROM (SELECT ${COLUMNS} FROM installation) before) AS before, to_json(after) AS after
  FROM after`;

/** Far longer than a worker takes to follow. One of an older version never does. */
const FOLLOW_PATIENCE_MS = 10_000;

/**
 * Makes a starting server's settings the installation's, and logs what that changes. Resolves once running workers
 * have given up the former ones, so that what this server accepts is not sent under those.
 */
export async function storeSettings(database: Pick<Pool, "query">, settings: Settings): Promise<void> {
  const workers = await sendingWorkers(database);
  const { rows } = await database.query(STORE, parameters.values({ ...settings, ...ownSendingSettings(settings) }));
  const { before, after }: { before: Stored | null; after: Stored } = rows[0];
  if (!before) return;
  const log = createLog(settings.logLevel);
  logRetention(before, after, log);

  const changed = before.revision > 0 ? outcomeDifferences(before, after) : [];
  if (changed.length === 0) return;
  log.warn(
    { allowNetworks: settings.allowNetworks },
    `This server changes ${changed.join(" and ")} for everything that sends`,
  );
  const deadline = performance.now() + FOLLOW_PATIENCE_MS;
  const someLag = async () => (await sendingWorkers(database)).some((id) => workers.includes(id));
  while (performance.now() < deadline && (await someLag())) await sleep(100);
}

function logRetention(before: StoredRetention, after: StoredRetention, log: Logger): void {
  const [was, is] = [retentionOf(before), retentionOf(after)];
  const payloadsBy =
    after.payloadRetentionDays === null ? "HOOKWELL_RETENTION_DAYS" : "HOOKWELL_PAYLOAD_RETENTION_DAYS";
  for (const [variable, what] of [
    ["HOOKWELL_RETENTION_DAYS", "history"],
    [payloadsBy, "payloads"],
  ] as const) {
    const change = `the retention of ${what} from ${describeDays(was[what])} to ${describeDays(is[what])}`;
    if (is[what] < was[what]) log.warn(`${variable} shortens ${change}`);
    if (is[what] > was[what]) log.info(`${variable} lengthens ${change}`);
  }
  if (after.retentionDays !== null) return;
  log.warn(
    `Nothing expires${after.payloadRetentionDays === null ? "" : " but payloads"}, as this database has no retention ` +
      `stored. Start a server once with HOOKWELL_RETENTION_DAYS, such as ${DEFAULT_RETENTION_DAYS}.`,
  );
}
