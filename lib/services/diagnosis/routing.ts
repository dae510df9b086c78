import type { z } from "zod";
import { EventData } from "@/lib/domain/routing/event-data";
import { matchesType, type Routing, routeOutcome } from "@/lib/domain/routing/matching";
import { readFirstDeliveries } from "@/lib/history/deliveries/first-of-event";
import { readPayloadText } from "@/lib/history/events/read";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type RoutingEntry, routingQuerySchema } from "@/lib/schemas/diagnosis";
import { authorize } from "../access";
import { findEvent } from "../events/find";
import { validate } from "../validate";

const ABOVE_EVERY_ID = "~";

interface Row {
  id: string;
  /** How the endpoint was set up when the event was published, or null if it came later. */
  setup: Routing | null;
}

/** Why each of the tenant's endpoints did or did not get an event, judged by how it was set up then. */
export async function explainRouting(
  ctx: Context,
  eventId: string,
  query: z.input<typeof routingQuerySchema> = {},
): Promise<Page<RoutingEntry>> {
  authorize(ctx, "endpoints.read");
  const { limit, cursor = ABOVE_EVERY_ID } = validate(routingQuerySchema, query);
  const { db } = ctx.runtime;
  const event = await findEvent(ctx, eventId);
  // A deleted endpoint is listed only if it existed when the event was published.
  const rows = await db.$queryRaw<Row[]>`
    SELECT e.id, to_json(r) AS setup
    FROM (
      SELECT id, state FROM endpoint
      WHERE environment = ${event.environment} AND tenant = ${event.tenant} AND id < ${cursor} ORDER BY id DESC
    ) e
    LEFT JOIN LATERAL (
      SELECT event_types AS "eventTypes", filter::text, state FROM endpoint_revision
      WHERE endpoint_id = e.id AND version <= ${event.tenantVersion} ORDER BY version DESC LIMIT 1
    ) r ON true
    WHERE e.state <> 'deleted' OR r.state <> 'deleted'
    ORDER BY e.id DESC LIMIT ${limit + 1}`;

  const ids = rows.map(({ id }) => id);
  const [deliveries, text] = await Promise.all([
    readFirstDeliveries(db, event.id, ids),
    rows.some(({ setup }) => setup?.filter) ? readPayloadText(db, event.id) : null,
  ]);
  const data = text === null ? null : new EventData(Buffer.from(text));

  function outcomeOf(setup: Routing | null, routed: boolean): RoutingEntry["outcome"] {
    if (!setup) return "created_later";
    if (routed) return "matched";
    if (data || !setup.filter) return routeOutcome(setup, event.type, () => data as EventData);
    // The payload is gone, so the filter cannot be run again. Only it could have stopped an enabled subscriber.
    if (!matchesType(setup.eventTypes, event.type)) return "not_subscribed";
    return setup.state === "enabled" ? "filtered_out" : "endpoint_disabled";
  }

  return toPage(rows, limit, ({ id, setup }) => {
    const delivery = deliveries.get(id);
    return { webhookId: id, outcome: outcomeOf(setup, delivery?.replayed === false), deliveryId: delivery?.id ?? null };
  });
}
