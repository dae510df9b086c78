import type { Db } from "@/lib/db/client";
import { readSlowestAttemptMs } from "@/lib/history/totals/moments";
import { countQueued, readBacklog } from "@/lib/queue/reads/backlog";
import { readWorkers } from "@/lib/queue/reads/workers";
import type { Environment } from "@/lib/schemas/actor";

interface Reading {
  name: string;
  help: string;
  value: number;
}

const RECENT_MS = 5 * 60_000;

export async function readGauges(db: Db, environment: Environment): Promise<Reading[]> {
  const backlog = await readBacklog(db, { environment, tenant: null, seesSystemTenant: true });
  const slowestMs = await readSlowestAttemptMs(db, environment, new Date(Date.now() - RECENT_MS));
  return [
    {
      name: "hookwell_slowest_recent_attempt_seconds",
      help: "The longest attempt of the last five minutes.",
      value: slowestMs / 1000,
    },
    {
      name: "hookwell_backlog_deliveries",
      help: "Deliveries that are pending or delivering.",
      // The dashboard stops counting to stay instant. A graph that went flat there would hide whether it drains.
      value: backlog.capped ? await countQueued(db, environment) : backlog.count,
    },
    {
      name: "hookwell_oldest_overdue_delivery_age_seconds",
      help: "How long ago the most overdue delivery to an enabled endpoint was due.",
      value: backlog.overdueSeconds ?? 0,
    },
    {
      name: "hookwell_failing_endpoints",
      help: "Enabled endpoints with no success since an attempt failed.",
      value: await db.endpointHealth.count({
        where: { failingSince: { not: null }, endpoint: { environment, state: "enabled" } },
      }),
    },
    {
      name: "hookwell_auto_disabled_endpoints",
      help: "Endpoints that Hookwell disabled and nobody has enabled again.",
      value: await db.endpoint.count({ where: { environment, state: "auto_disabled" } }),
    },
    {
      name: "hookwell_workers",
      help: "Workers that are alive. They serve both environments.",
      value: (await readWorkers(db)).filter((worker) => worker.alive).length,
    },
  ];
}
