import type { Tx } from "@/lib/db/client";

/** Whoever changes an endpoint or its queue calls this in the same transaction, so no lane can sleep through it. */
export async function wakeLanes(tx: Tx, endpointIds: readonly string[]): Promise<void> {
  if (endpointIds.length === 0) return;
  await tx.wakeup.createMany({ data: [...new Set(endpointIds)].map((endpointId) => ({ endpointId })) });
}
