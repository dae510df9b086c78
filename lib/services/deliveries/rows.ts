import { type FinishedDelivery, Prisma, type QueuedDelivery, type Tx } from "@/lib/db/client";
import { visibleSql } from "@/lib/db/sql/visible";
import { IS_PENDING } from "@/lib/queue/fragments";
import type { Context } from "@/lib/runtime/context";
import type { StoredAttempt } from "@/lib/schemas/attempt";
import { couldBeId } from "@/lib/schemas/common";
import type { DeliveryStatus } from "@/lib/schemas/delivery";
import type { PayloadFormat } from "@/lib/schemas/endpoint";
import { Refusal } from "@/lib/schemas/errors";

type Shared = "id" | "eventId" | "endpointId" | "tenant" | "eventType" | "replayed" | "replayOf";

/** A delivery from either the queue or the history. */
export interface DeliveryRow extends Pick<QueuedDelivery & FinishedDelivery, Shared> {
  status: DeliveryStatus;
  payloadFormat: PayloadFormat;
  attempts: StoredAttempt[];
  /** Null once finished. */
  dueAt: Date | null;
  finishedAt: Date | null;
}

const COLUMNS = Prisma.sql`
  id, event_id AS "eventId", endpoint_id AS "endpointId", tenant, event_type AS "eventType",
  payload_format AS "payloadFormat", replayed, replay_of AS "replayOf", attempts`;

/** Newest first. One statement reads both tables, so a delivery on its way from one to the other is seen once. */
export function readDeliveries(tx: Tx, where: Prisma.Sql): Promise<DeliveryRow[]> {
  return tx.$queryRaw<DeliveryRow[]>`
    SELECT ${COLUMNS}, CASE WHEN ${Prisma.raw(IS_PENDING)} THEN 'pending' ELSE 'delivering' END AS status,
      due_at AS "dueAt", NULL AS "finishedAt"
    FROM queued_delivery q WHERE ${where}
    UNION ALL
    SELECT ${COLUMNS}, status, NULL, finished_at FROM finished_delivery WHERE ${where}
    ORDER BY id DESC`;
}

/** A delivery that the caller may see. It checks no permission. */
export async function findDelivery(ctx: Context, id: string, tx: Tx = ctx.runtime.db): Promise<DeliveryRow> {
  const [row] = couldBeId(id) ? await readDeliveries(tx, Prisma.sql`id = ${id} AND ${visibleSql(ctx.actor)}`) : [];
  if (row) return row;
  throw new Refusal(
    "webhook_delivery_not_found",
    "No delivery has this id. Check the id and the environment; old deliveries are deleted after the retention period.",
  );
}
