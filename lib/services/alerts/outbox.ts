import { type Db, type OwedAlert, Prisma } from "@/lib/db/client";
import { insertSelect, sameNames } from "@/lib/db/sql/columns";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";

const BATCH = 100;

interface Rule {
  type: string;
  /** The column of `endpoint_health` that holds when the incident began. */
  since: Prisma.Sql;
  when: Prisma.Sql;
  /** Keeps it from falling due again. */
  mark: Prisma.Sql;
}

const RULES: Rule[] = [
  {
    type: "endpoint.recovered",
    since: Prisma.sql`alerted_incident`,
    when: Prisma.sql`last_success_at > alerted_incident`,
    mark: Prisma.sql`alerted_incident = NULL`,
  },
  {
    type: "endpoint.failing",
    since: Prisma.sql`failing_since`,
    when: Prisma.sql`failing_since <= now() - interval '5 minutes' AND alerted_incident IS NULL AND state = 'enabled'`,
    mark: Prisma.sql`alerted_incident = failing_since`,
  },
  {
    type: "endpoint.disabled",
    since: Prisma.sql`disabled_alert_due`,
    when: Prisma.sql`true`,
    mark: Prisma.sql`disabled_alert_due = NULL`,
  },
];

/**
 * Stores some of the alerts that have fallen due. One statement marks an incident and stores its alert, so the alert
 * stays owed whatever then becomes of the worker or the endpoint.
 */
export async function storeDueAlerts(db: Db): Promise<void> {
  for (const { type, since, when, mark } of RULES) {
    await db.$executeRaw`
      WITH due AS (
        SELECT concat_ws('/', ${type}::text, id, (extract(epoch FROM ${since}) * 1000)::bigint) AS key,
          ${type}::text AS type, id AS endpoint_id, environment, tenant, last_cause AS cause
        FROM endpoint_health JOIN endpoint ON id = endpoint_id
        WHERE ${since} IS NOT NULL AND ${when} AND state <> 'deleted' AND tenant <> ${SYSTEM_TENANT}
        ORDER BY ${since} LIMIT ${BATCH} FOR NO KEY UPDATE OF endpoint_health SKIP LOCKED
      ),
      marked AS (UPDATE endpoint_health SET ${mark} WHERE endpoint_id = ANY (ARRAY(SELECT endpoint_id FROM due)))
      ${Prisma.raw(insertSelect("owed_alert", sameNames("key", "type", "endpoint_id", "environment", "tenant", "cause")))}
      FROM due`;
  }
}

/** The oldest alerts that are owed, and whether more may be. */
export async function readOwedAlerts(db: Db): Promise<{ alerts: OwedAlert[]; more: boolean }> {
  const alerts = await db.owedAlert.findMany({ orderBy: { id: "asc" }, take: BATCH });
  return { alerts, more: alerts.length === BATCH };
}

export async function forgetAlerts(db: Db, alerts: OwedAlert[]): Promise<void> {
  if (alerts.length > 0) await db.owedAlert.deleteMany({ where: { id: { in: alerts.map(({ id }) => id) } } });
}
