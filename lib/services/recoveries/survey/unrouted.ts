import { isDeepStrictEqual } from "node:util";
import type { Tx } from "@/lib/db/client";
import { readRevisions, type StoredRevision } from "@/lib/db/endpoint-row";
import { matchesType } from "@/lib/domain/routing/matching";
import type { IdRange } from "@/lib/history/paging/id-range";
import { type EventSummary, readEventGroups, readRoutedBy } from "@/lib/history/recovery/events";
import { stillOwed } from "@/lib/history/recovery/owed";
import { affordable, type StoredSubscription, subscriptionTest } from "../subscription";
import { CLOCK_SLACK_MS, eventRange, type Period } from "./period";
import { classify, type Found, type PositionIn, type SourcePage, type Survey } from "./source";

type Revision = Pick<StoredRevision, "version" | "createdAt" | "state"> & StoredSubscription;

/** Before it existed, an endpoint subscribed to nothing. */
const BEFORE_CREATION: Revision = {
  version: 0,
  createdAt: new Date(0),
  state: "enabled",
  eventTypes: [],
  filter: null,
};

/**
 * Goes through the endpoint's revisions for the events that got no delivery to it: those that it missed while
 * disabled, and those that only its present subscription matches. A page holds events of one revision.
 */
export async function surveyUnrouted(tx: Tx, survey: Survey, position: PositionIn<"unrouted">): Promise<SourcePage> {
  const { endpoint: now, include } = survey;
  const where = { endpointId: now.id, version: { gte: position.version, lte: now.version } };
  const stored = await readRevisions(tx, { where, orderBy: { version: "asc" } });
  const revisions: Revision[] = position.version === 0 ? [BEFORE_CREATION, ...stored] : stored;
  const groups = (await readEventGroups(tx, now)).filter(({ type }) => matchesType(survey.eventTypes, type));

  for (const [index, revision] of revisions.entries()) {
    const { version, state, eventTypes, filter } = revision;
    const sameFilter = isDeepStrictEqual(filter, now.filter);
    const mayBeMissed = (type: string): boolean =>
      include.includes("missed") && state !== "enabled" && matchesType(eventTypes, type);
    const mayBeUnmatched = (type: string): boolean =>
      include.includes("unmatched") &&
      matchesType(now.eventTypes, type) &&
      (!matchesType(eventTypes, type) || (filter !== null && !sameFilter));
    const groupIds = groups
      .filter(({ type }) => mayBeMissed(type) || mayBeUnmatched(type))
      .map(({ groupId }) => groupId);
    const following = revisions[index + 1];
    const range = whileInForce(revision, following, survey);
    if (groupIds.length === 0 || range.from >= range.to) continue;

    const versions = { from: version, to: following?.version ?? null };
    const page = await readRoutedBy(tx, { groupIds, range, versions, after: index === 0 ? position.after : null });
    const { rows, last } = await affordable(tx, page, [revision, now]);
    const then = sameFilter && isDeepStrictEqual(eventTypes, now.eventTypes) ? now : revision;
    const found = await owedForNoDelivery(tx, survey, rows, { then, wasDisabled: state !== "enabled" });
    if (last) return { found, next: { ...position, version, after: { groupId: last.groupId, id: last.id } } };
    return { found, next: following ? { ...position, version: following.version, after: null } : null };
  }
  return { found: [], next: null };
}

async function owedForNoDelivery(
  tx: Tx,
  { endpoint: now, include }: Survey,
  events: EventSummary[],
  { then, wasDisabled }: { then: StoredSubscription; wasDisabled: boolean },
): Promise<Found[]> {
  const matches = await subscriptionTest(tx, events, [then, now]);
  const unrouted = events.filter((event) =>
    matches(then, event)
      ? wasDisabled && include.includes("missed")
      : matches(now, event) && include.includes("unmatched"),
  );
  const owed = await stillOwed(
    tx,
    now,
    unrouted.map(({ eventId }) => eventId),
  );
  return owed
    .filter(({ replayOf }) => replayOf === null)
    .map((event) => classify(matches(then, event) ? "missed" : "unmatched", event, matches(now, event)));
}

/** Versions decide which revision an event met. Times only narrow down where to look. */
function whileInForce(revision: Revision, following: Revision | undefined, { since, until }: Period): IdRange {
  return eventRange({
    since: Math.max(since, revision.createdAt.getTime() - CLOCK_SLACK_MS),
    until: following ? Math.min(until, following.createdAt.getTime() + CLOCK_SLACK_MS) : until,
  });
}
