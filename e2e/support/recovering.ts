import type { RecoveryCounts } from "@/lib/schemas/recovery";
import type { ApiReply, CallOptions } from "./api";
import { bodyOf } from "./calls";
import type { Customer, Stage } from "./stage";

export const NOTHING: RecoveryCounts = { failed: 0, missed: 0, pending: 0, unmatched: 0, excluded: 0, unavailable: 0 };

export function recover(stage: Stage, { id }: Customer, fields?: object, options?: CallOptions): Promise<ApiReply> {
  return stage.api("POST", `/v1/webhooks/${id}/recover`, { since: "2020-01-01", ...fields }, options);
}

export async function preview(stage: Stage, customer: Customer, fields?: object): Promise<RecoveryCounts> {
  return (await bodyOf(200, recover(stage, customer, { dryRun: true, ...fields }))).counts;
}

export function progress(stage: Stage, id: string): Promise<ApiReply["body"]> {
  return bodyOf(200, stage.api("GET", `/v1/recoveries/${id}`));
}
