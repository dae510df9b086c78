import { newId } from "@/lib/platform/ids";
import { Refusal } from "@/lib/schemas/errors";
import { type Recovery, type RecoveryInput, type RecoveryPreview, recoveryInputSchema } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import type { Context } from "../context";
import { endpointDisabled } from "../deliveries/send-again";
import { findEndpoint } from "../endpoints/find";
import { checkIdempotencyKey, idempotent } from "../idempotency";
import { validate } from "../validate";
import { endRecovery } from "./end";
import { presentRecovery } from "./find";
import { survey } from "./survey";

/** Counts what an endpoint has not received and, unless it is a dry run, leaves the sending to the workers. */
export async function startRecovery(
  ctx: Context,
  webhookId: string,
  input: RecoveryInput,
  idempotencyKey?: string,
): Promise<RecoveryPreview | Recovery> {
  authorize(ctx, "deliveries.send");
  checkIdempotencyKey(idempotencyKey);
  const { dryRun, since, until, include } = validate(recoveryInputSchema, input);
  const endpoint = await findEndpoint(ctx, webhookId);
  const { id: endpointId, tenant } = endpoint;
  const scope = { since, until: until ?? new Date(), include };
  const request = ["recover", endpointId, input];

  return idempotent<RecoveryPreview | Recovery>(ctx, { key: idempotencyKey, tenant, request }, async (tx) => {
    if (dryRun) return { counts: (await survey(tx, endpoint, scope)).counts };
    if (endpoint.status !== "enabled") throw endpointDisabled();

    // Inserted before the survey, so that a unique index turns a second recovery away before it has done any work.
    const id = newId("rec");
    const data = { id, endpointId, ...scope, status: "running", counts: {} };
    if ((await tx.recovery.createMany({ data, skipDuplicates: true })).count === 0) {
      const running = await tx.recovery.findFirst({ where: { endpointId }, orderBy: { id: "desc" } });
      throw new Refusal(
        "recovery_running",
        `Recovery ${running?.id} is still running for this endpoint. Wait for it to end, or cancel it.`,
      );
    }
    const { counts, steps } = await survey(tx, endpoint, scope);
    await tx.recoveryStep.createMany({ data: steps.map((step, position) => ({ recoveryId: id, position, ...step })) });
    if (steps.length === 0) await endRecovery(tx, id, "done");
    const recovery = presentRecovery(await tx.recovery.update({ where: { id }, data: { counts } }));
    const details = { since: recovery.since, until: recovery.until, include, counts };
    await recordAudit(tx, ctx.actor, { action: "recovery.started", tenant, targetId: id, endpointId, details });
    return recovery;
  });
}
