import { Prisma } from "@/lib/db/client";
import { readEndpoint } from "@/lib/db/endpoint-row";
import { lastPossibleAttemptAt } from "@/lib/domain/retry";
import { idTime } from "@/lib/platform/ids";
import type { Context } from "@/lib/runtime/context";
import type { InspectedDelivery } from "@/lib/schemas/delivery";
import { PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { authorize } from "../access";
import { readPayloadText } from "../events/find";
import { snapshot } from "../paging/snapshot";
import { presentDelivery } from "./present";
import { findDelivery, readDeliveries } from "./rows";
import { findWaitingOn } from "./waiting-on";

/** All that the dashboard shows of one delivery, which is more than the API gives. */
export async function inspectDelivery(ctx: Context, id: string): Promise<InspectedDelivery> {
  for (const permission of ["deliveries.read", "endpoints.read", "events.read"] as const) authorize(ctx, permission);

  return snapshot(ctx.runtime.db, async (tx) => {
    const row = await findDelivery(ctx, id, tx);
    const { eventId, dueAt, attempts } = row;
    const endpoint = await readEndpoint(tx, row.endpointId);
    const lane = await tx.lane.findUnique({ where: { endpointId: endpoint.id } });
    const event = await tx.event.findUnique({ where: { id: eventId }, select: { reference: true } });
    const replays = await readDeliveries(tx, Prisma.sql`event_id = ${eventId} AND replay_of = ${id}`);
    const queued = dueAt && (await tx.queuedDelivery.findUnique({ where: { id }, omit: { attempts: true } }));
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
      reference: event?.reference ?? null,
      dataText: await readPayloadText(tx, eventId),
      finishedAt: row.finishedAt?.toISOString() ?? null,
      lastPossibleAttemptAt: lastAttemptAt?.toISOString() ?? null,
      waitingOn: row.status === "pending" && dueAt ? await findWaitingOn(tx, { id, dueAt }, endpoint, lane) : null,
      keepsFormat: queued?.keepsFormat ?? false,
      replays: replays.map(({ id, status }) => ({ id, status, createdAt: idTime(id).toISOString() })),
    };
  });
}
