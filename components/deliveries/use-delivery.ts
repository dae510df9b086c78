import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import { useRead } from "@/components/data/use-read";
import { LIVE_POLL_MS } from "@/components/lists/use-live-list";
import type { DeliveryStatus, InspectedDelivery } from "@/lib/schemas/delivery";

const SETTLED_POLL_MS = 30_000;

export function isUnfinished({ status }: { status: DeliveryStatus }): boolean {
  return status === "pending" || status === "delivering";
}

/** Watched closely only while it or one of its replays is on its way, since every answer carries the payload. */
export function useDelivery(id: string): UseQueryResult<InspectedDelivery> {
  const [pollMs, setPollMs] = useState(LIVE_POLL_MS);
  const query = useRead("delivery", { id }, { pollMs });
  const wanted = query.data && ![query.data, ...query.data.replays].some(isUnfinished) ? SETTLED_POLL_MS : LIVE_POLL_MS;
  if (wanted !== pollMs) setPollMs(wanted);
  return query;
}
