import type { z } from "zod";
import type { LiveEndpoint } from "@/lib/db/endpoint-row";
import { databaseNow } from "@/lib/platform/clock";
import { newId } from "@/lib/platform/ids";
import { drawSeq, reservePlaces } from "@/lib/queue/changes/reorder";
import { blockLane } from "@/lib/queue/lanes/block";
import type { QueueTx } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { type Recovery, type RecoveryInput, type RecoveryPreview, recoveryInputSchema } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { findEndpoint, lockEndpoint } from "../endpoints/find";
import { applyUpdate } from "../endpoints/update";
import { checkIdempotencyKey, idempotent, idempotentInTwoParts } from "../idempotency";
import { countBriefly } from "../operations/count-briefly";
import { createOperation } from "../operations/row";
import { validate } from "../validate";
import { countDryRun } from "./dry-run";
import { findRecovery, presentRecovery } from "./find";
import { recoveryOperation } from "./operation";
import type { CountCursor, StoredRecovery } from "./stored";

/** Begins to send an endpoint what it has not received or, in a dry run, only counts that. */
export async function startRecovery(
  ctx: Context,
  endpointId: string,
  input: RecoveryInput,
  idempotencyKey?: string,
): Promise<RecoveryPreview | Recovery> {
  authorize(ctx, "deliveries.send");
  checkIdempotencyKey(idempotencyKey);
  const asked = validate(recoveryInputSchema, input);
  if (asked.enable) authorize(ctx, "endpoints.operate");
  const endpoint = await findEndpoint(ctx, endpointId);
  const repeatable = { key: idempotencyKey, tenant: endpoint.tenant, request: ["recover", endpoint.id, input] };

  if (asked.dryRun) {
    const period = { since: asked.since.getTime(), until: asked.until?.getTime() ?? Number.POSITIVE_INFINITY };
    const survey = { ...asked, ...period, endpoint, lastSeq: Number.MAX_SAFE_INTEGER };
    return idempotent(ctx, repeatable, async (tx) => ({ counts: await countDryRun(tx, survey) }));
  }
  return idempotentInTwoParts(ctx, repeatable, {
    begin: async (tx) => begin(ctx, tx, await lockEndpoint(ctx, tx, endpoint), asked),
    async answer(id) {
      await countBriefly(ctx.runtime, recoveryOperation, id);
      return presentRecovery(await findRecovery(ctx, id));
    },
  });
}

/** Enabling comes first, so every event is either routed as usual or is there to be found. Returns the new id. */
async function begin(
  ctx: Context,
  tx: QueueTx,
  endpoint: LiveEndpoint,
  { include, eventTypes, enable, ...period }: z.output<typeof recoveryInputSchema>,
): Promise<string> {
  const { id: endpointId, environment, tenant, cutoffSeq } = endpoint;
  await checkCanBegin(tx, endpoint, enable);
  const { version } = await applyUpdate(ctx, tx, endpoint, { status: "enabled" });
  const wasPaused = endpoint.state === "paused";
  const places = endpoint.ordered ? await reservePlaces(tx) : null;
  if (places || (wasPaused && include.includes("pending"))) await blockLane(tx, endpointId);

  const id = newId("rec");
  const { since } = period;
  const until = period.until ?? new Date(databaseNow());
  const beginning = { version, lastSeq: await drawSeq(tx), openEnded: !period.until, wasPaused, places };
  await createOperation<StoredRecovery, CountCursor>(tx, {
    id,
    kind: "recovery",
    environment,
    tenant,
    endpointId,
    input: { since: since.getTime(), until: until.getTime(), include, eventTypes, cutoffSeq },
    cursor: { beginning, lowestKey: null, at: { stage: "publishes", open: null } },
  });
  const details = { since: since.toISOString(), until: until.toISOString(), include, eventTypes, enable };
  await recordAudit(tx, ctx.actor, { action: "recovery.started", tenant, targetId: id, endpointId, details });
  return id;
}

async function checkCanBegin(tx: QueueTx, { id, state }: LiveEndpoint, enable: boolean): Promise<void> {
  if (state !== "enabled" && !enable) {
    throw new Refusal("webhook_endpoint_disabled", "The endpoint is disabled. Recover with enable: true to enable it.");
  }
  const where = { kind: "recovery", endpointId: id, finishedAt: null };
  const running = await tx.operation.findFirst({ where, select: { id: true } });
  if (!running) return;
  throw new Refusal(
    "recovery_running",
    `Recovery ${running.id} is still running for this endpoint. Wait for it to end, or cancel it.`,
  );
}
