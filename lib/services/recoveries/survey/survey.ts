// A survey finds what an endpoint is owed, a page at a time. Deliveries move from the queue to the history meanwhile,
// so it reads the queue first: one that fails between two pages is then found in the history.
import type { Tx } from "@/lib/db/client";
import { readCutOff, readFailed } from "@/lib/history/recovery/failed";
import { stillOwed } from "@/lib/history/recovery/owed";
import { readWaiting } from "@/lib/history/recovery/waiting";
import { wholeHistorySince } from "@/lib/history/recovery/whole-since";
import { readRetention } from "@/lib/runtime/installation/retention";
import { affordable, subscribed, typeTest } from "../subscription";
import { CLOCK_SLACK_MS, eventRange } from "./period";
import { classify, type Found, type SourcePage, type Survey, type SurveyPosition } from "./source";
import { surveyUnrouted } from "./unrouted";

export interface SurveyPage extends SourcePage {
  /** An event can have several failed deliveries, so other pages may find these events too. */
  mayRepeat: boolean;
}

/** Where each source that the survey includes begins. */
export function sourcesOf({ include, endpoint }: Pick<Survey, "include" | "endpoint">): SurveyPosition[] {
  const sources: SurveyPosition[] = [];
  if (include.includes("pending")) sources.push({ source: "pending", seq: endpoint.cutoffSeq });
  if (include.includes("failed")) sources.push({ source: "cutoff", seq: 0 }, { source: "failed", after: null });
  if (include.includes("missed") || include.includes("unmatched"))
    sources.push({ source: "unrouted", version: 0, after: null });
  return sources;
}

/** An event falls under the same count whatever else is included. `next` is null when the survey is complete. */
export async function surveyPage(tx: Tx, survey: Survey, position: SurveyPosition): Promise<SurveyPage> {
  const { found, next } = await readSource(tx, survey, position);
  const sources = sourcesOf(survey);
  const following = sources[sources.findIndex(({ source }) => source === position.source) + 1];
  return { found, next: next ?? following ?? null, mayRepeat: ["cutoff", "failed"].includes(position.source) };
}

async function readSource(tx: Tx, survey: Survey, position: SurveyPosition): Promise<SourcePage> {
  const { endpoint, since } = survey;
  const wholeSince = await wholeHistorySince(tx, (await readRetention(tx)).history);
  const search = { endpointId: endpoint.id, events: eventRange(survey), wholeSince };
  switch (position.source) {
    case "cutoff": {
      const page = await readCutOff(tx, search, { above: position.seq, upTo: endpoint.cutoffSeq });
      const { rows, last } = await affordable(tx, page, [endpoint]);
      return { found: await owedForFailing(tx, survey, rows), next: last && { source: "cutoff", seq: last.seq } };
    }
    case "failed": {
      const page = await readFailed(tx, search, { createdSince: since - CLOCK_SLACK_MS, after: position.after });
      const { rows, last } = await affordable(tx, page, [endpoint]);
      const next = last && { ...position, after: { groupId: last.groupId, id: last.id } };
      return { found: await owedForFailing(tx, survey, rows), next };
    }
    case "unrouted":
      return surveyUnrouted(tx, { ...survey, since: Math.max(since, wholeSince) }, position);
    case "pending": {
      const stretch = { endpointId: endpoint.id, above: position.seq, upTo: survey.lastSeq };
      const { rows, last } = await affordable(tx, await readWaiting(tx, stretch, search.events), [endpoint]);
      const isAsked = typeTest(survey.eventTypes);
      // The rest are not excluded: they stay owed, and go out on their own schedule.
      const wanted = await subscribed(
        tx,
        endpoint,
        rows.filter(({ type }) => isAsked(type)),
      );
      const found = wanted.map((delivery): Found => ({ kind: "pending", ...delivery }));
      return { found, next: last && { source: "pending", seq: last.seq } };
    }
  }
}

async function owedForFailing(
  tx: Tx,
  { endpoint, eventTypes }: Survey,
  failed: { eventId: string }[],
): Promise<Found[]> {
  const isAsked = typeTest(eventTypes);
  const owed = (
    await stillOwed(
      tx,
      endpoint,
      failed.map(({ eventId }) => eventId),
    )
  ).filter(({ type }) => isAsked(type));
  const wanted = new Set(await subscribed(tx, endpoint, owed));
  return owed.map((event) => classify("failed", event, wanted.has(event)));
}
