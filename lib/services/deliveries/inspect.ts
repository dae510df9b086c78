import { readEndpoint } from "@/lib/db/endpoint-row";
import { lastPossibleAttemptAt } from "@/lib/domain/retry";
import { readReplaysOf } from "@/lib/history/deliveries/read";
import { readEventReference, readPayloadText } from "@/lib/history/events/read";
import { snapshot } from "@/lib/history/paging/snapshot";
import { idTime } from "@/lib/platform/ids";
import { readLane } from "@/lib/queue/reads/lane";
import { readDeliverySchedule } from "@/lib/queue/reads/schedule";
import type { Context } from "@/lib/runtime/context";
import type { InspectedDelivery } from "@/lib/schemas/delivery";
import { PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { authorize } from "../access";
import { findDelivery } from "./find";
import { presentDelivery } from "./present";
import { findWaitingOn } from "./waiting-on";

/** All that the dashboard shows of one delivery, which is more than the API gives. */
export async function inspectDelivery(ctx: Context, id: string): Promise<InspectedDelivery> {
  for (const permission of ["deliveries.read", "endpoints.read", "events.read"] as const) authorize(ctx, permission);

  return snapshot(ctx.runtime.db, async (tx) => {
    const row = await findDelivery(ctx, id, tx);
    const { eventId, dueAt, attempts } = row;
    const endpoint = await readEndpoint(tx, row.endpointId);
    const lane = await readLane(tx, endpoint.id);
    const replays = await readReplaysOf(tx, row);
    const queued = dueAt && (await readDeliverySchedule(tx, id));
    const lastAttemptAt =
      queued &&
      lastPossibleAttemptAt(endpoint.retryPolicy, {
        id,
        attemptCount: queued.attemptCount - queued.extraAttempts,
        nextAttemptAt: new Date(Math.max((queued.scheduledAt ?? queued.dueAt).getTime(), Date.now())),
      });

    return {
      ...presentDelivery(ctx.actor, row),
      attempts: attempts.map((attempt, index) => ({
        ...attempt,
        number: index + 1,
        worker: ctx.actor.tenant === null ? attempt.worker : null,
      })),
      endpoint: {
        id: endpoint.id,
        url: endpoint.url,
        description: endpoint.description,
        status: PUBLIC_STATUS[endpoint.state].status,
        payloadFormat: endpoint.payloadFormat,
      },
      reference: await readEventReference(tx, eventId),
      dataText: await readPayloadText(tx, eventId),
      finishedAt: row.finishedAt?.toISOString() ?? null,
      lastPossibleAttemptAt: lastAttemptAt?.toISOString() ?? null,
      waitingOn: row.status === "pending" && dueAt ? await findWaitingOn(tx, { id, dueAt }, endpoint, lane) : null,
      keepsFormat: queued?.keepsFormat ?? false,
      replays: replays.map(({ id, status }) => ({ id, status, createdAt: idTime(id).toISOString() })),
    };
  });
}
