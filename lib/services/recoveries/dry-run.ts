import type { Tx } from "@/lib/db/client";
import type { RecoveryCounts } from "@/lib/schemas/recovery";
import { withEveryCount } from "./stored";
import type { Survey } from "./survey/source";
import { sourcesOf, surveyPage } from "./survey/survey";

/** Counts as a recovery would, but all at once, and stores nothing. */
export async function countDryRun(tx: Tx, survey: Survey): Promise<RecoveryCounts> {
  const counts = withEveryCount({});
  const seen = new Set<string>();
  for (let position = sourcesOf(survey).at(0) ?? null; position; ) {
    const { found, next, mayRepeat } = await surveyPage(tx, survey, position);
    for (const { kind, eventId } of found) {
      if (!seen.has(eventId)) counts[kind]++;
      if (mayRepeat) seen.add(eventId);
    }
    position = next;
  }
  return counts;
}
