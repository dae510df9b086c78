import type { OutgoingEvent } from "@/lib/domain/payload-format";
import type { PayloadFormat } from "@/lib/schemas/endpoint";

/** A claimed delivery, with all that its next attempt needs. */
export interface Job {
  id: string;
  /** Shared among the jobs of one event. */
  event: OutgoingEvent;
  payloadFormat: PayloadFormat;
  attemptCount: number;
  replayed: boolean;
  /** A moment, on `performance.now()`'s clock, at which its payload had not been erased. */
  readAt: number;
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
  surrender(): void;
  /** An unclaimed delivery is waiting in the queue. */
  nudge(): void;
}
