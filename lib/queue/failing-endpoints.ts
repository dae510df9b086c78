import { Prisma, type Tx } from "@/lib/db/client";
import type { Environment } from "@/lib/schemas/actor";

interface ToDisable {
  id: string;
  environment: Environment;
  tenant: string;
}

/**
 * The enabled endpoints, of those named or of all, that have failed enough: by a run of failed deliveries, or by time.
 * The second rule exists because a backlog under a long policy may never run out of attempts. It needs a streak of
 * failures that spans five days and has just gone on, and counts the deliveries that were waiting at its end.
 */
export function findToDisable(tx: Tx, endpointIds?: string[]): Promise<ToDisable[]> {
  const among = endpointIds ? Prisma.sql`h.endpoint_id = ANY (${endpointIds}::text[])` : Prisma.sql`true`;
  return tx.$queryRaw`
    SELECT e.id, e.environment, e.tenant FROM endpoint_health h JOIN endpoint e ON e.id = h.endpoint_id
    WHERE ${among} AND h.failing_since IS NOT NULL AND e.state = 'enabled' AND (
      h.consecutive_failures >= e.auto_disable_after
      OR h.streak_to > now() - interval '1 hour' AND h.streak_from IS NOT NULL
        AND h.streak_to - greatest(h.streak_from, h.enabled_at) > interval '5 days'
        AND e.auto_disable_after <= (
          SELECT count(*) FILTER (WHERE attempt_count > 0 OR due_at < h.streak_to) FROM (
            SELECT attempt_count, due_at FROM queued_delivery
            WHERE endpoint_id = e.id ORDER BY seq LIMIT coalesce(e.auto_disable_after, 0)) oldest))
    LIMIT 100`;
}
