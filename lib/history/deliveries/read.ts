import { Prisma, type Tx } from "@/lib/db/client";
import { type Visibility, visibleSql, visibleWhere } from "@/lib/db/sql/visible";
import { IS_PENDING } from "@/lib/queue/fragments";
import type { StoredAttempt } from "@/lib/schemas/attempt";
import type { DeliveryStatus } from "@/lib/schemas/delivery";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

/** A delivery from either the queue or the history. */
export interface StoredDelivery {
  id: string;
  eventId: string;
  endpointId: string;
  tenant: string;
  eventType: string;
  replayed: boolean;
  replayOf: string | null;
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
function selectDeliveries(tx: Tx, where: Prisma.Sql): Promise<StoredDelivery[]> {
  return tx.$queryRaw<StoredDelivery[]>`
    SELECT ${COLUMNS}, CASE WHEN ${Prisma.raw(IS_PENDING)} THEN 'pending' ELSE 'delivering' END AS status,
      due_at AS "dueAt", NULL AS "finishedAt"
    FROM queued_delivery q WHERE ${where}
    UNION ALL
    SELECT ${COLUMNS}, status, NULL, finished_at FROM finished_delivery WHERE ${where}
    ORDER BY id DESC`;
}

export async function readDelivery(tx: Tx, visibility: Visibility, id: string): Promise<StoredDelivery | null> {
  const [delivery] = await selectDeliveries(tx, Prisma.sql`id = ${id} AND ${visibleSql(visibility)}`);
  return delivery ?? null;
}

/** Newest first. */
export async function readDeliveries(tx: Tx, ids: string[]): Promise<StoredDelivery[]> {
  return ids.length > 0 ? selectDeliveries(tx, Prisma.sql`id = ANY(${ids})`) : [];
}

/** Newest first. */
export function readReplaysOf(
  tx: Tx,
  { id, eventId }: Pick<StoredDelivery, "id" | "eventId">,
): Promise<StoredDelivery[]> {
  return selectDeliveries(tx, Prisma.sql`event_id = ${eventId} AND replay_of = ${id}`);
}

/** Enough to name a delivery, without its attempts. */
export async function readDeliveryLabel(
  tx: Tx,
  visibility: Visibility,
  id: string,
): Promise<Pick<StoredDelivery, "eventType" | "tenant"> | null> {
  const query = { where: { ...visibleWhere(visibility), id }, select: { eventType: true, tenant: true } } as const;
  // The queue is read first: a delivery only ever moves from there into the history.
  return (await tx.queuedDelivery.findFirst(query)) ?? (await tx.finishedDelivery.findFirst(query));
}

/** Every attempt of these deliveries, oldest first. */
export async function readAttempts(tx: Tx, ids: string[]): Promise<StoredAttempt[]> {
  if (ids.length === 0) return [];
  const deliveries = await tx.$queryRaw<{ attempts: StoredAttempt[] }[]>`
    SELECT attempts FROM queued_delivery WHERE id = ANY(${ids})
    UNION ALL
    SELECT attempts FROM finished_delivery WHERE id = ANY(${ids})`;
  return deliveries.flatMap(({ attempts }) => attempts).sort((a, b) => a.at - b.at);
}
