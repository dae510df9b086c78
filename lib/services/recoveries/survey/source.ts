import { z } from "zod";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import type { Owed } from "@/lib/history/recovery/owed";
import type { WaitingDelivery } from "@/lib/history/recovery/waiting";
import type { RecoveryCounts, RecoveryKind } from "@/lib/schemas/recovery";
import type { Period } from "./period";

/** What to look for. */
export interface Survey extends Period {
  /** With the version and the subscription that it had when the recovery began. */
  endpoint: StoredEndpoint;
  include: RecoveryKind[];
  eventTypes: string[];
  /** Deliveries that were queued after this sequence number are newer than the recovery. */
  lastSeq: number;
}

const groupPositionSchema = z.object({ groupId: z.string(), id: z.string() }).nullable();

/** The sources in the order that they are read, each with the place reached in it. */
export const surveyPositionSchema = z.discriminatedUnion("source", [
  z.object({ source: z.literal("pending"), seq: z.number() }),
  z.object({ source: z.literal("cutoff"), seq: z.number() }),
  z.object({ source: z.literal("failed"), after: groupPositionSchema }),
  z.object({ source: z.literal("unrouted"), version: z.int(), after: groupPositionSchema }),
]);
export type SurveyPosition = z.infer<typeof surveyPositionSchema>;
export type PositionIn<Source> = Extract<SurveyPosition, { source: Source }>;

/** An event, and the count that it falls under. */
export type Found =
  { kind: Exclude<keyof RecoveryCounts, "pending">; eventId: string } | ({ kind: "pending" } & WaitingDelivery);

export interface SourcePage {
  found: Found[];
  /** Null once the source has no more. */
  next: SurveyPosition | null;
}

/** An event that is owed falls under `kind` only if the endpoint still subscribes to it, and it can be sent. */
export function classify(
  kind: Exclude<RecoveryKind, "pending">,
  { eventId, size }: Owed,
  isSubscribed: boolean,
): Found {
  if (!isSubscribed) return { kind: "excluded", eventId };
  return { kind: size === null ? "unavailable" : kind, eventId };
}
