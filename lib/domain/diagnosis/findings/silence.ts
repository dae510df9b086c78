import { distance } from "fastest-levenshtein";
import type { EventData } from "@/lib/domain/routing/event-data";
import { findMismatches } from "@/lib/domain/routing/filter/mismatches";
import { matchesType, patternsMatching } from "@/lib/domain/routing/matching";
import { listed, utcMinute } from "@/lib/domain/wording";
import type { Finding } from "@/lib/schemas/diagnosis";
import { countedUpToLimit, finding } from "./finding";

/** What is known of an enabled endpoint that has been sent nothing since a moment. */
export interface SilenceFacts {
  since: Date;
  tenant: string;
  environment: string;
  eventTypes: string[];
  filter: string | null;
  /** The data of the latest event of its types, if it has a filter and that data is still kept. */
  sample: EventData | null;
  /** Every type that the tenant has ever published. */
  knownTypes: string[];
  /** The events that passed it by: those of its types if there were any, and otherwise all of the tenant's. */
  passed: { types: string[]; count: number; lastAt: Date } | null;
  notes: { type: string; firesWhen: string | null }[];
}

const MOST_NOTES = 10;
const MOST_HINTS = 3;
const MOST_PATTERNS_COMPARED = 50;

/** Why nothing is being delivered. */
export function silenceFinding(facts: SilenceFacts): Finding | null {
  const { since, eventTypes, filter, passed, sample } = facts;
  if (!passed) return noEvents(facts);
  const published = `Since ${utcMinute(since)} the tenant has published ${countedUpToLimit(passed.count, "event")}: ${listed(passed.types)}.`;
  const shared = { count: passed.count, first: since, last: passed.lastAt };
  if (!passed.types.some((type) => matchesType(eventTypes, type))) {
    return finding({
      ...shared,
      cause: "not_subscribed",
      title: "The endpoint is not subscribed to what is being published",
      evidence: [
        ...nearMisses(facts),
        published,
        `The endpoint is subscribed to ${listed(eventTypes)}.`,
        ...whenTypesFire(facts),
      ],
      fix: "Add the types it should get to its event types. Names must match exactly, including their case.",
    });
  }
  if (filter === null) return null;
  return finding({
    ...shared,
    cause: "filtered_out",
    title: "The endpoint's filter lets no event through",
    evidence: [
      ...(sample ? findMismatches(filter, sample) : []),
      published,
      `They are of its types, but none matched the filter ${filter}.`,
    ],
    fix: "Compare the filter with a recent event's data. Paths start inside data, and a number never equals a string.",
  });
}

function noEvents(facts: SilenceFacts): Finding {
  const { since, tenant, environment } = facts;
  return finding({
    cause: "no_events",
    title: "No events have been published for the endpoint",
    evidence: [
      `Nothing has been published for the tenant ${tenant} in ${environment} since ${utcMinute(since)}.`,
      ...nearMisses(facts),
      ...whenTypesFire(facts),
    ],
    fix: "If an event should have fired, check that the application publishes it with this tenant and in this environment.",
    count: 0,
    first: since,
  });
}

function whenTypesFire({ eventTypes, notes }: SilenceFacts): string[] {
  const subscribed = notes.filter(({ type }) => matchesType(eventTypes, type)).slice(0, MOST_NOTES);
  return subscribed.map(({ type, firesWhen }) => `When ${type} fires: ${firesWhen}`);
}

/** Subscriptions that match nothing the tenant publishes, but would with another spelling or case. */
function nearMisses({ eventTypes, knownTypes }: SilenceFacts): string[] {
  const working = new Set(knownTypes.flatMap(patternsMatching));
  const simplify = (name: string) => name.toLowerCase().replace(/[^a-z\d*]/g, "");
  const candidates = [...working].map((name) => ({ name, simple: simplify(name) }));
  const unused = eventTypes.filter((pattern) => !working.has(pattern)).slice(0, MOST_PATTERNS_COMPARED);
  return unused
    .flatMap((pattern) => {
      const wanted = simplify(pattern);
      const [closest] = candidates
        .map(({ name, simple }) => ({ name, edits: distance(wanted, simple) }))
        .filter(({ edits }) => edits <= Math.min(2, wanted.length / 4))
        .sort((a, b) => a.edits - b.edits);
      return closest ? `It is subscribed to ${pattern}, which is likely a misspelling of ${closest.name}.` : [];
    })
    .slice(0, MOST_HINTS);
}
