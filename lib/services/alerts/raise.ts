import { type Db, type EndpointHealth, Prisma } from "@/lib/db/client";
import { type Environment, SYSTEM_TENANT, systemActor } from "@/lib/schemas/actor";
import { isRefusal } from "@/lib/schemas/errors";
import type { Runtime } from "../context";
import { publishEvent } from "../events/publish";

const BATCH = 100;

interface Due extends Pick<EndpointHealth, "endpointId" | "lastCause"> {
  environment: Environment;
  tenant: string;
  /** With the endpoint and the type, this names the incident. */
  since: Date;
}

interface Alert {
  type: string;
  /** The column of `endpoint_health` that holds when the incident began. */
  since: "failing_since" | "alerted_incident" | "disabled_alert_due";
  when: Prisma.Sql;
  /** Records that it went out. */
  mark: Prisma.Sql;
}

const ALERTS: Alert[] = [
  {
    type: "endpoint.recovered",
    since: "alerted_incident",
    when: Prisma.sql`last_success_at > alerted_incident`,
    mark: Prisma.sql`alerted_incident = NULL`,
  },
  {
    type: "endpoint.failing",
    since: "failing_since",
    when: Prisma.sql`failing_since <= now() - interval '5 minutes' AND alerted_incident IS NULL AND status = 'enabled'`,
    mark: Prisma.sql`alerted_incident = failing_since`,
  },
  {
    type: "endpoint.disabled",
    since: "disabled_alert_due",
    when: Prisma.sql`true`,
    mark: Prisma.sql`disabled_alert_due = NULL`,
  },
];

/**
 * Publishes the alerts that are due, and only then marks them. If a worker dies in between, or several raise the same
 * alert at once, the idempotency key makes one event of it.
 */
export async function raiseAlerts(runtime: Runtime): Promise<boolean> {
  let more = false;
  for (const alert of ALERTS) {
    const due = await findDue(runtime.db, alert);
    await Promise.all(due.map((incident) => publishAlert(runtime, alert.type, incident)));
    for (const { endpointId, since } of due) {
      await runtime.db.$executeRaw`
        UPDATE endpoint_health SET ${alert.mark} WHERE endpoint_id = ${endpointId} AND ${Prisma.raw(alert.since)} = ${since}`;
    }
    more ||= due.length === BATCH;
  }
  return more;
}

function findDue(db: Db, { since, when }: Alert): Promise<Due[]> {
  const column = Prisma.raw(since);
  return db.$queryRaw<Due[]>`
    SELECT endpoint_id AS "endpointId", environment, tenant, last_cause AS "lastCause", ${column} AS since
    FROM endpoint_health JOIN endpoint ON id = endpoint_id
    WHERE ${column} IS NOT NULL AND ${when} AND deleted_at IS NULL AND tenant <> ${SYSTEM_TENANT}
    ORDER BY ${column} LIMIT ${BATCH}`;
}

async function publishAlert(runtime: Runtime, type: string, incident: Due): Promise<void> {
  const { endpointId, environment, tenant, lastCause, since } = incident;
  const url = `${runtime.settings.publicUrl}/endpoints/${endpointId}${environment === "test" ? "?env=test" : ""}`;
  const data = { webhookId: endpointId, tenant, cause: lastCause, url };
  const body = Buffer.from(JSON.stringify({ type, tenant: SYSTEM_TENANT, reference: endpointId, data }));
  try {
    await publishEvent({ runtime, actor: systemActor(environment) }, body, `${type}/${endpointId}/${since.getTime()}`);
  } catch (error) {
    // Another worker raised it first, and saw an earlier cause.
    if (!isRefusal(error) || error.code !== "idempotency_key_reused") throw error;
  }
}
