import { counted } from "@/lib/domain/wording";
import type { Finding } from "@/lib/schemas/diagnosis";

/** Counting stops here, so that a diagnosis costs the same however long the history is. */
export const COUNT_LIMIT = 10_000;

type Draft = Pick<Finding, "cause" | "title" | "evidence" | "fix" | "count"> &
  Partial<Pick<Finding, "ongoing" | "sampleDeliveryId" | "suggestedUrl">> & { first?: Date; last?: Date };

export function finding({ first, last, ...draft }: Draft): Finding {
  return {
    ongoing: true,
    sampleDeliveryId: null,
    suggestedUrl: null,
    ...draft,
    firstSeenAt: first?.toISOString() ?? null,
    lastSeenAt: last?.toISOString() ?? null,
  };
}

/** For a count that may have stopped at the limit. */
export function countedUpToLimit(count: number, one: string, many?: string): string {
  return `${count >= COUNT_LIMIT ? "at least " : ""}${counted(count, one, many)}`;
}

/** The ongoing and most frequent first. A disabled endpoint gets nothing whatever else is mended, so that leads. */
export function ranked(findings: (Finding | null)[]): Finding[] {
  const rank = ({ cause, ongoing }: Finding) => (cause === "endpoint_disabled" ? 2 : Number(ongoing));
  return findings.filter((each) => each !== null).sort((a, b) => rank(b) - rank(a) || b.count - a.count);
}
