import type { Readable } from "node:stream";
import { Refusal } from "@/lib/schemas/errors";

export interface BodyLimit {
  bytes: number;
  /** The limit in words, and what to do about it. */
  advice: string;
}

const KIB = 1024;
const MIB = 1024 * KIB;

export const EVENT_LIMIT: BodyLimit = { bytes: MIB, advice: "1 MiB for one event. Send a link to large content" };
export const BATCH_LIMIT: BodyLimit = { bytes: 16 * MIB, advice: "16 MiB for a batch. Split it into smaller batches" };
export const DEFAULT_LIMIT: BodyLimit = { bytes: 256 * KIB, advice: "256 KiB. Send less" };

/** What all the requests under way may hold together. */
const BUDGET_BYTES = 128 * MIB;
/** A body must be complete, or have grown this much, each time the period is up. */
const PACE = { bytes: 256 * KIB, periodMs: 10_000 };

/** The bytes of request bodies that one server has in memory. */
export interface Budget {
  heldBytes: number;
}

function tooLarge({ advice }: BodyLimit): Refusal {
  return new Refusal("payload_too_large", `The request body is over the limit of ${advice}.`);
}

/**
 * Reads a body within a limit on its size and its pace. Its bytes count against `budget` as they arrive, and once
 * it has been returned the caller must take them off again.
 */
export function readBody(stream: Readable, declaredBytes: number, limit: BodyLimit, budget: Budget): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (declaredBytes > limit.bytes) return reject(tooLarge(limit));
    if (stream.destroyed) return reject(cutShort());
    const chunks: Buffer[] = [];
    let size = 0;
    let sizeDue = PACE.bytes;

    const timer = setInterval(() => {
      if (size < sizeDue) return refuse(tooSlow());
      sizeDue = size + PACE.bytes;
    }, PACE.periodMs);

    function stop(): void {
      clearInterval(timer);
      stream.off("data", onData).off("end", onEnd).off("close", onClose);
    }
    function refuse(refusal: Refusal): void {
      stop();
      stream.pause();
      budget.heldBytes -= size;
      reject(refusal);
    }
    function onData(chunk: Buffer): void {
      chunks.push(chunk);
      size += chunk.length;
      budget.heldBytes += chunk.length;
      if (size > limit.bytes) refuse(tooLarge(limit));
      else if (budget.heldBytes > BUDGET_BYTES) refuse(overloaded());
    }
    function onEnd(): void {
      stop();
      resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks, size));
    }
    function onClose(): void {
      refuse(cutShort());
    }
    stream.on("data", onData).on("end", onEnd).on("close", onClose).on("error", followedByClose);
  });
}

function followedByClose(): void {}

function cutShort(): Refusal {
  return new Refusal("invalid_request", "The connection closed before the request body was complete. Send it again.");
}

function tooSlow(): Refusal {
  return new Refusal("invalid_request", "The request body came too slowly. Send at least 256 KiB every 10 seconds.");
}

function overloaded(): Refusal {
  return new Refusal("service_unavailable", "Too many large requests are under way. Try again in a moment.");
}
