import type { Tx } from "@/lib/db/client";
import type { Settings } from "@/lib/platform/settings";

/** For a new database only. */
export const DEFAULT_RETENTION_DAYS = 30;

export type StoredRetention = Pick<Settings, "retentionDays" | "payloadRetentionDays">;

/** In days. Infinite while none is stored. */
export interface Retention {
  history: number;
  payloads: number;
}

export function retentionOf(stored: StoredRetention | null): Retention {
  const history = stored?.retentionDays ?? Number.POSITIVE_INFINITY;
  return { history, payloads: stored?.payloadRetentionDays ?? history };
}

export async function readRetention(db: Tx): Promise<Retention> {
  return retentionOf(await db.installation.findFirst({ select: { retentionDays: true, payloadRetentionDays: true } }));
}

export function describeDays(days: number): string {
  if (!Number.isFinite(days)) return "an unlimited time";
  return days === 1 ? "1 day" : `${days} days`;
}
