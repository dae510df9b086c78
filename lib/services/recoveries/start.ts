import { Prisma } from "@/lib/db/client";
import type { LiveEndpoint } from "@/lib/db/endpoint-row";
import { newId } from "@/lib/platform/ids";
import { makeDue } from "@/lib/queue/changes/make-due";
import { readLine, reservePlaces } from "@/lib/queue/changes/reorder";
import { awaitPublishes } from "@/lib/queue/intake/open-publishes";
import type { QueueTx } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { type Recovery, type RecoveryInput, type RecoveryPreview, recoveryInputSchema } from "@/lib/schemas/recovery";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { findEndpoint, lockEndpoint } from "../endpoints/find";
import { applyUpdate } from "../endpoints/update";
import { checkIdempotencyKey, idempotent } from "../idempotency";
import { validate } from "../validate";
import { endRecovery } from "./end";
import { findRecovery, presentRecovery } from "./find";
import type { LateSearch } from "./late";
import type { Scope } from "./period";
import { planSteps, type Step, storeSteps } from "./steps";
import { survey, surveyTasks } from "./survey";
import { findWaiting } from "./waiting";

/** Counts what an endpoint has not received and, unless it is a dry run, leaves the sending to the workers. */
export async function startRecovery(
  ctx: Context,
  webhookId: string,
  input: RecoveryInput,
  idempotencyKey?: string,
): Promise<RecoveryPreview | Recovery> {
  const { db } = ctx.runtime;
  authorize(ctx, "deliveries.send");
  checkIdempotencyKey(idempotencyKey);
  const { dryRun, enable, until = null, ...rest } = validate(recoveryInputSchema, input);
  if (enable) authorize(ctx, "endpoints.operate");
  const endpoint = await findEndpoint(ctx, webhookId);
  const scope = { ...rest, until };
  const repeatable = { key: idempotencyKey, tenant: endpoint.tenant, request: ["recover", endpoint.id, input] };
  if (dryRun) return idempotent(ctx, repeatable, async (tx) => ({ counts: await survey(tx, endpoint, scope) }));

  const firstPlace = endpoint.ordered ? await reservePlaces(db) : null;
  // The survey must see each publish that is ahead of those places, or that was routed before a recent enabling.
  if (endpoint.state === "enabled") await awaitPublishes(db);
  const recovery = await idempotent(ctx, repeatable, (tx) => begin(ctx, tx, endpoint, { scope, enable, firstPlace }));
  return recovery;
}

/** The survey takes no lock. The endpoint is checked before it, to refuse quickly, and again under the tenant's lock. */
async function begin(
  ctx: Context,
  tx: QueueTx,
  surveyed: LiveEndpoint,
  { scope, enable, firstPlace }: { scope: Scope; enable: boolean; firstPlace: number | null },
): Promise<Recovery> {
  const { id: endpointId, tenant } = surveyed;
  await checkCanBegin(tx, surveyed, enable);
  const { counts, tasks } = await surveyTasks(tx, surveyed, scope);
  const line = firstPlace === null || tasks.length === 0 ? [] : await readLine(tx, surveyed, firstPlace);
  const { steps, nextPlace } = planSteps(tasks, firstPlace, line);

  const locked = await lockEndpoint(ctx, tx, surveyed);
  // An automatic disable has failed deliveries that the survey took to be waiting.
  if (locked.cutoffSeq !== surveyed.cutoffSeq)
    throw new Refusal("webhook_endpoint_disabled", "The endpoint is disabled. Enable it first.");
  await checkCanBegin(tx, locked, enable);
  const queued = locked.state === "enabled" ? 0 : await bringForwardOutdated(tx, locked, steps);
  const { version } = await applyUpdate(ctx, tx, locked, { status: "enabled" });
  const lateSearch: LateSearch | undefined =
    version === surveyed.version ? undefined : { version, bounded: scope.until !== null, nextPlace };

  const [{ began, now }] = await tx.$queryRaw<[{ began: Date; now: Date }]>`
    SELECT now() AS began, clock_timestamp() AS now`;
  const id = newId("rec");
  await tx.recovery.createMany({
    data: {
      id,
      endpointId,
      ...scope,
      until: scope.until ?? now,
      status: "running",
      counts,
      queued,
      lateSearch,
      createdAt: began,
    },
  });
  await storeSteps(tx, id, steps);
  if (steps.length === 0 && !lateSearch) await endRecovery(tx, { id, endpointId }, "done");

  const recovery = presentRecovery(await findRecovery(ctx, id, tx));
  const { since, until, include, eventTypes } = recovery;
  const details = { since, until, include, eventTypes, enable, counts };
  await recordAudit(tx, ctx.actor, { action: "recovery.started", tenant, targetId: id, endpointId, details });
  return recovery;
}

/**
 * Enabling lets due deliveries go before any step reaches them. So those in another format are taken out of the steps
 * and brought forward at once. Returns how many.
 */
async function bringForwardOutdated(tx: QueueTx, { id, payloadFormat }: LiveEndpoint, steps: Step[]): Promise<number> {
  const planned = steps.flatMap((step) => step.deliveryIds);
  const found = await findWaiting(tx, Prisma.sql`id = ANY (${planned}::text[]) AND payload_format <> ${payloadFormat}`);
  const outdated = new Set(found.map(({ deliveryId }) => deliveryId));
  for (const step of steps) step.deliveryIds = step.deliveryIds.filter((deliveryId) => !outdated.has(deliveryId));
  return makeDue(tx, id, [...outdated], true);
}

async function checkCanBegin(tx: QueueTx, { id, state }: LiveEndpoint, enable: boolean): Promise<void> {
  if (state !== "enabled" && !enable) {
    throw new Refusal("webhook_endpoint_disabled", "The endpoint is disabled. Recover with enable: true to enable it.");
  }
  const running = await tx.recovery.findFirst({ where: { endpointId: id, status: "running" }, select: { id: true } });
  if (!running) return;
  throw new Refusal(
    "recovery_running",
    `Recovery ${running.id} is still running for this endpoint. Wait for it to end, or cancel it.`,
  );
}
