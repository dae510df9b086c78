import { CAUSES, explainAttempt } from "@/lib/domain/causes/catalogue";
import { counted, utcMinute } from "@/lib/domain/wording";
import type { Cause, Outcome } from "@/lib/schemas/attempt";
import type { Finding } from "@/lib/schemas/diagnosis";
import { finding } from "./finding";
import { byCause, type Total } from "./totals";

/** Endpoints on other hosts that began to fail for the same cause at about the same time. */
export interface SharedOutage {
  cause: string;
  since: Date;
  hosts: number;
  /** Endpoints that went on succeeding. */
  unaffected: number;
}

export interface FailureFacts {
  url: string;
  totals: Total[];
  /** The latest attempt that failed for each cause, if its delivery is still kept. */
  samples: Map<Cause, Outcome>;
  outage: SharedOutage | null;
}

export const MANY_HOSTS = 4;
/** On a large installation a few endpoints always begin to fail together by chance. */
const UNAFFECTED_PER_FAILING = 10;
/** A cause that has not been seen for this long, while others have, has given way to them. */
const SUPERSEDED_AFTER_MS = 15 * 60_000;
const SAME_TIME_MS = 60_000;
/** Fewer failures than this, of a type that also succeeds, may share that type by chance. */
const BEYOND_CHANCE = 10;

/** Causes that arise before the receiver sees the request, so the event's type cannot matter. */
const BEFORE_THE_REQUEST: readonly Cause[] = [
  "dns",
  "connect_timeout",
  "connection_refused",
  "tls_certificate",
  "tls_protocol",
  "destination_blocked",
  "sender_error",
];

/** A finding for each cause that attempts failed for. */
export function failureFindings({ url, totals, samples, outage }: FailureFacts): Finding[] {
  const causes = byCause(totals);
  const successes = totals.filter(({ cause }) => cause === null);
  return causes.map((failure) => {
    const { cause, count, firstAt, lastAt, eventType, sampleDeliveryId } = failure;
    const sample = samples.get(cause);
    const explanation = sample ? explainAttempt(sample, url) : { ...CAUSES[cause], evidence: [] };
    const confined = isConfinedToType(failure, totals);
    const mended = successes.some((total) => total.lastAt > lastAt && (!confined || total.eventType === eventType));
    const superseded = causes.some(
      (other) => +other.firstAt - +lastAt > SAME_TIME_MS || +other.lastAt - +lastAt > SUPERSEDED_AFTER_MS,
    );
    const ongoing = !mended && (confined || !superseded);
    const evidence = [...explanation.evidence];
    if (confined) evidence.push(`Only ${eventType} events failed this way. Other event types were delivered.`);
    if (ongoing && outage?.cause === cause && isWidespread(outage)) {
      evidence.push(
        `Endpoints on ${counted(outage.hosts, "other host")} began failing the same way at about ${utcMinute(outage.since)}, so the fault is likely on our side.`,
      );
    }
    return finding({ ...explanation, cause, evidence, count, ongoing, sampleDeliveryId, first: firstAt, last: lastAt });
  });
}

function isConfinedToType({ cause, count, eventType, firstAt }: Total & { cause: Cause }, totals: Total[]): boolean {
  if (count < 2 || BEFORE_THE_REQUEST.includes(cause)) return false;
  const gotThrough = totals.some((total) => total.eventType === eventType && !total.cause && total.lastAt > firstAt);
  if (gotThrough && count < BEYOND_CHANCE) return false;
  const others = totals.filter((total) => total.eventType !== eventType);
  return (
    !others.some((total) => total.cause === cause) &&
    others.some((total) => total.cause === null && +total.lastAt > +firstAt - SAME_TIME_MS)
  );
}

function isWidespread({ hosts, unaffected }: SharedOutage): boolean {
  return hosts >= MANY_HOSTS && unaffected < hosts * UNAFFECTED_PER_FAILING;
}
