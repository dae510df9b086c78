import type { OutgoingEvent } from "@/lib/domain/payload/format";
import type { Progress } from "@/lib/domain/retry";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

/**
 * A job starts this soon after its payload was read, or is given back. No worker then needs to be told of an erasure,
 * and a delivery that has waited a second can be canceled.
 */
export const START_WITHIN_MS = 750;

/** A claimed delivery, with all that its next attempt needs. */
export interface Job extends Progress {
  /** Shared among the jobs of one event. */
  event: OutgoingEvent;
  payloadFormat: PayloadFormat;
  replayed: boolean;
  /** A moment, on `performance.now()`'s clock, at which its payload had not been erased. */
  readAt: number;
}

/** The job of a delivery that was inserted already claimed. */
export function firstJob(id: string, event: OutgoingEvent, payloadFormat: PayloadFormat, readAt: number): Job {
  return {
    id,
    event,
    payloadFormat,
    attemptCount: 0,
    extraAttempts: 0,
    ownFailures: 0,
    broughtForward: false,
    replayed: false,
    readAt,
  };
}

/** A lane that this process holds. A delivery for it can be inserted already claimed, which saves a statement. */
export interface LocalLane {
  readonly lease: number;
  /** Sets room aside for a delivery of this size, if the lane could start it soon. */
  reserve(bytes: number): boolean;
  /** The reserved delivery is committed. */
  receive(job: Job): void;
  /** The reserved delivery was not inserted. */
  unreserve(bytes: number): void;
  /** Nobody knows whether it was, so the lane must change its lease to void the claim. */
  close(): void;
  /** An unclaimed delivery is waiting in the queue. */
  wake(): void;
}
