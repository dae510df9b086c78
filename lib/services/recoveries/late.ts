// A survey cannot see what is published while it runs. Until the endpoint is enabled such events get no delivery, and
// neither does one that was routed before the enabling and commits after it. A worker looks for them before any step.

import { Prisma, type Recovery, type Tx } from "@/lib/db/client";
import { readEndpoint } from "@/lib/db/endpoint-row";
import { awaitPublishes } from "@/lib/queue/intake/open-publishes";
import { countsOf } from "./find";
import { CLOCK_SLACK_MS } from "./period";
import { planSteps, storeSteps } from "./steps";
import { surveyTasks } from "./survey";

/** What a worker needs, beside the recovery's row, to look for late events. */
export type LateSearch = {
  /** The endpoint's version once the recovery had begun. Later events were routed to it as usual. */
  version: number;
  /** Whether the caller chose `until`. */
  bounded: boolean;
  nextPlace: number | null;
};

/** Adds the late events to the recovery's counts, and as its last steps. */
export async function addLateEvents(tx: Tx, recovery: Recovery): Promise<void> {
  const { id, endpointId, since, until, createdAt, eventTypes } = recovery;
  const { version, bounded, nextPlace } = recovery.lateSearch as LateSearch;
  await awaitPublishes(tx);

  const endpoint = await readEndpoint(tx, endpointId);
  const revision = await tx.endpointRevision.findFirstOrThrow({ where: { endpointId, version } });
  const planned = await tx.recoveryStep.findMany({ where: { recoveryId: id }, select: { eventIds: true } });
  const scope = {
    since: new Date(Math.max(since.getTime(), createdAt.getTime() - CLOCK_SLACK_MS)),
    until: bounded ? until : null,
    include: (["missed", "unmatched"] as const).filter((kind) => recovery.include.includes(kind)),
    eventTypes,
  };
  const asItWas = { ...endpoint, version, eventTypes: revision.eventTypes, filter: revision.filter };
  const late = await surveyTasks(tx, asItWas, scope, new Set(planned.flatMap((step) => step.eventIds)));

  await storeSteps(tx, id, planSteps(late.tasks, nextPlace).steps, planned.length);
  const counts = countsOf(recovery);
  for (const kind of scope.include) counts[kind] += late.counts[kind];
  await tx.recovery.updateMany({ where: { id }, data: { counts, lateSearch: Prisma.DbNull } });
}
