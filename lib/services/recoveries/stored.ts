// What a recovery keeps in its operation's row and items. Times are in milliseconds.
import { z } from "zod";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import { type RecoveryCounts, recoveryKindSchema } from "@/lib/schemas/recovery";
import type { Item } from "../operations/items";
import type { Counts, Operation } from "../operations/kind";
import { surveyPositionSchema } from "./survey/source";

export const storedRecoverySchema = z.object({
  since: z.number(),
  until: z.number(),
  include: z.array(recoveryKindSchema),
  eventTypes: z.array(z.string()),
  /** The endpoint's, when the recovery began. */
  cutoffSeq: z.number(),
});
export type StoredRecovery = z.infer<typeof storedRecoverySchema>;

/** How things stood when the recovery began. Only the count needs it. */
const beginningSchema = z.object({
  /** The endpoint's version. */
  version: z.int(),
  lastSeq: z.number(),
  /** The caller gave no `until`, so no clock decides where the period ends. */
  openEnded: z.boolean(),
  wasPaused: z.boolean(),
  /** The places that are set aside, if the endpoint is ordered. */
  places: z.object({ first: z.number(), end: z.number() }).nullable(),
});
export type Beginning = z.infer<typeof beginningSchema>;

export const countCursorSchema = z.object({
  beginning: beginningSchema,
  /** The lowest key of an item that has to be put in among the waiting deliveries. Those before it can stay. */
  lowestKey: z.string().nullable(),
  at: z.discriminatedUnion("stage", [
    z.object({ stage: z.literal("publishes"), open: z.array(z.string()).nullable() }),
    z.object({ stage: z.literal("survey"), position: surveyPositionSchema }),
    z.object({ stage: z.literal("line"), upTo: z.number(), earliest: z.string().nullable() }),
  ]),
});
export type CountCursor = z.infer<typeof countCursorSchema>;

export const workCursorSchema = z.object({
  /** Each pass is named for the action that it gives places to. */
  pass: z.enum(["move", "queue"]),
  /** The key of the last item that this pass has dealt with. */
  after: z.string().nullable(),
  /** Null if nothing has to be put in order. `place` is the lowest one that is taken, and then the next to fill. */
  order: z.object({ lowestKey: z.string(), place: z.number() }).nullable(),
});
export type WorkCursor = z.infer<typeof workCursorSchema>;

/**
 * A key starts with an event's id, so items are in the order of publication.
 *
 * | Action | Target | Means |
 * |---|---|---|
 * | `queue` | An event | Queue a new delivery |
 * | `bring_forward` | A delivery | Make it due |
 * | `move` | A delivery | It is in an ordered endpoint's line, and may have to make room |
 * | `none` | An event | It has been counted, and is not sent |
 */
export type RecoveryItem = Item<"queue" | "bring_forward" | "move" | "none">;

/** An event's own item has no `suffix`. That of one of its deliveries has whatever tells them apart. */
export function itemKey(eventId: string, suffix?: string): string {
  return suffix === undefined ? eventId : `${eventId} ${suffix}`;
}

export function eventIdOf({ key }: RecoveryItem): string {
  return key.replace(/ .*/, "");
}

const NO_COUNTS: RecoveryCounts = { failed: 0, missed: 0, pending: 0, unmatched: 0, excluded: 0, unavailable: 0 };

/** An operation has only the counts that it has added to. */
export function withEveryCount(counts: Counts): RecoveryCounts {
  return { ...NO_COUNTS, ...counts };
}

/** A recovery always has one. */
export function endpointIdOf({ endpointId }: Operation<StoredRecovery>): string {
  return z.string().parse(endpointId);
}

/** A delete or an automatic disable ends a recovery, even if someone has enabled the endpoint since. */
export function isCalledOff({ input }: Operation<StoredRecovery>, { state, cutoffSeq }: StoredEndpoint): boolean {
  return state === "deleted" || state === "auto_disabled" || cutoffSeq !== input.cutoffSeq;
}
