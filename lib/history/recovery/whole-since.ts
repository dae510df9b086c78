import type { Tx } from "@/lib/db/client";
import { readBookmark } from "@/lib/history/retention/bookmark";
import { databaseNow } from "@/lib/platform/clock";
import { idTime } from "@/lib/platform/ids";
import { DAY_MS } from "@/lib/schemas/durations";

/**
 * An event from before this time may have had a success or a cancel that retention has deleted. The bookmark says how
 * far any earlier retention got. The present one counts too, since deliveries are swept before the bookmark moves.
 */
export async function wholeHistorySince(tx: Tx, retentionDays: number): Promise<number> {
  const swept = await readBookmark(tx, "retention.events");
  return Math.max(swept ? idTime(swept).getTime() + 1 : 0, databaseNow() - retentionDays * DAY_MS);
}
