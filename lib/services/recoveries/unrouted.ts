import { isDeepStrictEqual } from "node:util";
import { type EndpointRevision, Prisma, type Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { matchesType } from "@/lib/domain/routing/matching";
import { type IdRange, inRange } from "@/lib/history/paging/id-range";
import { CLOCK_SLACK_MS, eventRange, type Period, type Scope } from "./period";
import { judge, type StoredEvent, type Subscription } from "./subscription";

const PAGE_SIZE = 5_000;

/** An event that got no delivery to the endpoint when it was published. */
export interface Unrouted {
  eventId: string;
  kind: "missed" | "unmatched";
  subscribedNow: boolean;
}

type Era = Pick<EndpointRevision, "version" | "createdAt" | "status"> & Subscription;

/** Before it existed, an endpoint subscribed to nothing. */
const BEFORE_CREATION: Era = { version: 0, createdAt: new Date(0), status: "enabled", eventTypes: [], filter: null };

/**
 * Goes through the endpoint's revisions, up to the version given, for the events that it missed while disabled and
 * those that only its present subscription matches. It yields them a page at a time, in no order, and passes over
 * the events in `known`.
 */
export async function* findUnrouted(
  tx: Tx,
  now: Pick<StoredEndpoint, "id" | "environment" | "tenant" | "version"> & Subscription,
  scope: Scope,
  known?: ReadonlySet<string>,
): AsyncGenerator<Unrouted[]> {
  const { id: endpointId, environment, tenant, version } = now;
  const where = { endpointId, version: { lte: version } };
  const eras = [BEFORE_CREATION, ...(await tx.endpointRevision.findMany({ where, orderBy: { version: "asc" } }))];
  const groups = await tx.eventGroup.findMany({ where: { environment, tenant } });
  const asked = groups.filter(({ type }) => matchesType(scope.eventTypes, type));

  for (const [index, era] of eras.entries()) {
    const sameFilter = isDeepStrictEqual(era.filter, now.filter);
    const then = sameFilter && isDeepStrictEqual(era.eventTypes, now.eventTypes) ? now : era;
    const mayBeMissed = (type: string): boolean =>
      scope.include.includes("missed") && era.status === "disabled" && matchesType(then.eventTypes, type);
    const mayBeUnmatched = (type: string): boolean =>
      scope.include.includes("unmatched") &&
      matchesType(now.eventTypes, type) &&
      (!matchesType(then.eventTypes, type) || (then.filter !== null && !sameFilter));
    const groupIds = asked.filter(({ type }) => mayBeMissed(type) || mayBeUnmatched(type)).map(({ id }) => id);
    const next = eras[index + 1];
    const during = whileInForce(era, next, scope);
    if (groupIds.length === 0 || during.from >= during.to) continue;

    const query = Prisma.sql`
      SELECT id AS "eventId", type, octet_length(data) AS size FROM event
      WHERE group_id = ANY(${groupIds}) AND ${inRange(during)}
        AND tenant_version <@ int4range(${era.version}, ${next?.version ?? null})`;
    for await (const published of readPages(tx, query)) {
      const events = published.filter(({ eventId }) => !known?.has(eventId));
      const matches = await judge(tx, events, [then, now]);
      yield events.flatMap((event): Unrouted[] => {
        const kind = matches(then, event) ? "missed" : "unmatched";
        const subscribedNow = matches(now, event);
        const counts = kind === "missed" ? era.status === "disabled" : subscribedNow;
        return counts && scope.include.includes(kind) ? [{ eventId: event.eventId, kind, subscribedNow }] : [];
      });
    }
  }
}

/**
 * A cursor reads each row once, whatever the plan. No index has several groups in the order of ids, so a query for each
 * page could read and sort the whole period every time.
 */
async function* readPages(tx: Tx, query: Prisma.Sql): AsyncGenerator<StoredEvent[]> {
  await tx.$executeRaw`DECLARE unrouted NO SCROLL CURSOR FOR ${query}`;
  let page: StoredEvent[];
  do {
    page = await tx.$queryRaw`FETCH ${Prisma.raw(String(PAGE_SIZE))} FROM unrouted`;
    if (page.length > 0) yield page;
  } while (page.length === PAGE_SIZE);
  await tx.$executeRaw`CLOSE unrouted`;
}

/** Versions decide which revision an event met. Times only narrow down where to look. */
function whileInForce(era: Era, next: Era | undefined, period: Period): IdRange {
  const began = new Date(Math.max(era.createdAt.getTime() - CLOCK_SLACK_MS, period.since.getTime()));
  const ended = next && new Date(next.createdAt.getTime() + CLOCK_SLACK_MS);
  return eventRange({ since: began, until: ended && !(period.until && period.until < ended) ? ended : period.until });
}
