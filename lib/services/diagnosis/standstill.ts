import type { Db, EndpointRevision } from "@/lib/db/client";
import type { LiveEndpoint } from "@/lib/db/endpoint-row";
import { COUNT_LIMIT } from "@/lib/domain/diagnosis/findings/finding";
import { silenceFinding } from "@/lib/domain/diagnosis/findings/silence";
import { blockedByOrder, endpointDisabled } from "@/lib/domain/diagnosis/findings/stoppages";
import { EventData } from "@/lib/domain/routing/event-data";
import { matchesType } from "@/lib/domain/routing/matching";
import { readFirstDeliveries } from "@/lib/history/deliveries/first-of-event";
import { countEvents, readPublishedTypes } from "@/lib/history/events/published";
import { readPayloadText } from "@/lib/history/events/read";
import { idFloor, idTime } from "@/lib/platform/ids";
import { countBehindHead, readFirstQueued } from "@/lib/queue/reads/head";
import type { Context } from "@/lib/runtime/context";
import type { Finding } from "@/lib/schemas/diagnosis";
import { namedFor } from "./named-for";

/** An event's id may be a little older than the change that it was routed by. */
const CLOCK_MARGIN_MS = 5_000;
const MOST_NOTES_READ = 1_000;

/** Why nothing is being delivered to an endpoint, if that is so. */
export async function standstill(
  ctx: Context,
  endpoint: LiveEndpoint,
  since: Date,
  now: Date,
): Promise<Finding | null> {
  if (endpoint.state !== "enabled") return disabled(ctx, endpoint, now);
  const { db } = ctx.runtime;
  const head = await readFirstQueued(db, endpoint.id);
  if (!head) return silent(db, endpoint, since);
  const [firstAttempt] = head.attempts;
  if (!endpoint.ordered || !firstAttempt) return null;
  const behind = await countBehindHead(db, head, COUNT_LIMIT);
  return blockedByOrder({ ...head, firstFailedAt: new Date(firstAttempt.at), behind }, now);
}

function latestChange(db: Db, endpointId: string, fields: string[]): Promise<EndpointRevision> {
  return db.endpointRevision.findFirstOrThrow({
    where: { endpointId, changed: { hasSome: ["created", ...fields] } },
    orderBy: { version: "desc" },
  });
}

async function disabled({ runtime: { db }, actor }: Context, endpoint: LiveEndpoint, now: Date): Promise<Finding> {
  const [change, types] = await Promise.all([
    latestChange(db, endpoint.id, ["status"]),
    readPublishedTypes(db, endpoint),
  ]);
  const subscribed = types.filter(({ type }) => matchesType(endpoint.eventTypes, type));
  const facts = {
    automatic: endpoint.state === "auto_disabled",
    by: namedFor(actor, change.actorLabel),
    at: change.createdAt,
    consecutiveFailures: endpoint.health.consecutiveFailures,
    missed: await countEvents(db, subscribed, new Date(+change.createdAt - CLOCK_MARGIN_MS), change.version),
    hasFilter: endpoint.filter !== null,
  };
  return endpointDisabled(facts, now);
}

/** Looks only as far back as the endpoint has been set up as it is now. */
async function silent(db: Db, endpoint: LiveEndpoint, windowStart: Date): Promise<Finding | null> {
  const { id, environment, health } = endpoint;
  const change = await latestChange(db, id, ["status", "eventTypes", "filter"]);
  const since = change.createdAt > windowStart ? change.createdAt : windowStart;
  if ([health.lastSuccessAt, health.lastFailureAt].some((at) => at && at >= since)) return null;

  const types = await readPublishedTypes(db, endpoint);
  const recent = types.filter(({ latestEventId }) => latestEventId >= idFloor("evt", since));
  const subscribed = recent.filter(({ type }) => matchesType(endpoint.eventTypes, type));
  const passing = subscribed.length > 0 ? subscribed : recent;
  const latest = passing[0]?.latestEventId;
  if (latest && (await readFirstDeliveries(db, latest, [id])).size > 0) return null;
  const passed = latest && {
    types: passing.map(({ type }) => type),
    count: await countEvents(db, passing, since, change.version),
    lastAt: idTime(latest),
  };
  const sample = endpoint.filter && subscribed[0] && (await readPayloadText(db, subscribed[0].latestEventId));
  // Only types that someone wrote a note for: the others may be another tenant's business.
  const notes = await db.eventType.findMany({
    where: { environment, firesWhen: { not: null } },
    select: { type: true, firesWhen: true },
    orderBy: { type: "asc" },
    take: MOST_NOTES_READ,
  });
  return silenceFinding({
    ...endpoint,
    since,
    knownTypes: types.map(({ type }) => type),
    passed: passed || null,
    sample: sample ? new EventData(Buffer.from(sample)) : null,
    notes,
  });
}
