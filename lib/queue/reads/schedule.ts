import type { Tx } from "@/lib/db/client";

/** How far an unfinished delivery is through its retries. */
export interface DeliverySchedule {
  dueAt: Date;
  /** When its next attempt was due before a person brought one forward. */
  scheduledAt: Date | null;
  attemptCount: number;
  /** Those of its attempts that cost no allowance. */
  extraAttempts: number;
  keepsFormat: boolean;
}

/** Null once the delivery has finished. */
export function readDeliverySchedule(tx: Tx, id: string): Promise<DeliverySchedule | null> {
  return tx.queuedDelivery.findUnique({
    where: { id },
    select: { dueAt: true, scheduledAt: true, attemptCount: true, extraAttempts: true, keepsFormat: true },
  });
}
