import type { Tx } from "@/lib/db/client";
import { type Visibility, visibleWhere } from "@/lib/db/sql/visible";

/** An event without its payload. Its creation time is the time in its id. */
export interface StoredEvent {
  id: string;
  environment: string;
  tenant: string;
  type: string;
  reference: string | null;
  /** The tenant's version that it was routed by. */
  tenantVersion: number;
  deliveryCount: number;
}

export function readEvent(tx: Tx, visibility: Visibility, id: string): Promise<StoredEvent | null> {
  return tx.event.findFirst({ where: { id, ...visibleWhere(visibility) }, omit: { data: true } });
}

/** An event's `data` as published, or null if it is no longer kept. */
export async function readPayloadText(tx: Tx, id: string): Promise<string | null> {
  const event = await tx.event.findUnique({ where: { id }, select: { data: true } });
  return event?.data ? Buffer.from(event.data).toString() : null;
}

export async function readEventReference(tx: Tx, id: string): Promise<string | null> {
  const event = await tx.event.findUnique({ where: { id }, select: { reference: true } });
  return event?.reference ?? null;
}

/** What an event can be looked up by. */
export type EventKey = { id: string } | { reference: string };

/** Enough to name the newest events with this key. */
export function readEventLabels(
  tx: Tx,
  visibility: Visibility,
  key: EventKey,
  count: number,
): Promise<Pick<StoredEvent, "id" | "type" | "tenant" | "reference">[]> {
  return tx.event.findMany({
    where: { ...visibleWhere(visibility), ...key },
    select: { id: true, type: true, tenant: true, reference: true },
    orderBy: { id: "desc" },
    take: count,
  });
}
