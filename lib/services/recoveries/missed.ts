import type { Endpoint, EndpointRevision, Tx } from "@/lib/db/client";
import { EventData } from "@/lib/domain/event-data";
import { compileFilter, matchesType } from "@/lib/domain/matching";
import { type IdRange, inRange } from "../paging/id-range";
import { CLOCK_SLACK_MS, eventRange, type Period } from "./period";

const PAYLOAD_BATCH_BYTES = 8 * 1024 * 1024;
const PAYLOAD_BATCH_EVENTS = 5_000;

interface Candidate {
  id: string;
  size: number | null;
}

/** The ids of the events of a period that an endpoint would have got, as it was set up then, had it been enabled. */
export async function findMissed(
  tx: Tx,
  { id, environment, tenant }: Pick<Endpoint, "id" | "environment" | "tenant">,
  period: Period,
): Promise<string[]> {
  const revisions = await tx.endpointRevision.findMany({ where: { endpointId: id }, orderBy: { version: "asc" } });
  const groups = await tx.eventGroup.findMany({ where: { environment, tenant } });
  const missed: string[][] = [];
  for (const [index, revision] of revisions.entries()) {
    if (revision.status !== "disabled") continue;
    const groupIds = groups.filter(({ type }) => matchesType(revision.eventTypes, type)).map((group) => group.id);
    const next = revisions[index + 1];
    const during = whileInForce(revision, next, period);
    if (during.from >= during.to) continue;
    const candidates = await tx.$queryRaw<Candidate[]>`
      SELECT id, octet_length(data) AS size FROM event
      WHERE group_id = ANY(${groupIds}) AND ${inRange(during)}
        AND tenant_version <@ int4range(${revision.version}, ${next?.version ?? null})`;
    missed.push(await passing(tx, revision.filter, candidates));
  }
  return missed.flat();
}

/** Versions decide which revision an event met. Times only narrow down where to look. */
function whileInForce(revision: EndpointRevision, next: EndpointRevision | undefined, period: Period): IdRange {
  const began = revision.createdAt.getTime() - CLOCK_SLACK_MS;
  const ended = next ? next.createdAt.getTime() + CLOCK_SLACK_MS : Number.POSITIVE_INFINITY;
  return eventRange({
    since: new Date(Math.max(began, period.since.getTime())),
    until: new Date(Math.min(ended, period.until.getTime())),
  });
}

/** An event with no payload cannot be ruled out, so it passes. */
async function passing(tx: Tx, filter: unknown, candidates: Candidate[]): Promise<string[]> {
  if (filter === null) return candidates.map(({ id }) => id);
  const matches = compileFilter(filter);
  const passed: string[] = [];
  for (const ids of inBatches(candidates)) {
    for (const { id, data } of await tx.event.findMany({
      where: { id: { in: ids } },
      select: { id: true, data: true },
    })) {
      if (data === null || matches(new EventData(data))) passed.push(id);
    }
  }
  return passed;
}

function* inBatches(candidates: Candidate[]): Generator<string[]> {
  let ids: string[] = [];
  let bytes = 0;
  for (const { id, size } of candidates) {
    ids.push(id);
    bytes += size ?? 0;
    if (bytes < PAYLOAD_BATCH_BYTES && ids.length < PAYLOAD_BATCH_EVENTS) continue;
    yield ids;
    ids = [];
    bytes = 0;
  }
  if (ids.length > 0) yield ids;
}
