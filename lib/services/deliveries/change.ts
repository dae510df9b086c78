import { readDeliveries, type StoredDelivery } from "@/lib/history/deliveries/read";
import type { QueueTx } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import type { Delivery, DeliveryStatus } from "@/lib/schemas/delivery";
import { Refusal } from "@/lib/schemas/errors";
import { recordAudit } from "../audit/record";
import { idempotent } from "../idempotency";
import { findDelivery } from "./find";
import { presentDelivery } from "./present";

interface DeliveryAction {
  /** What the audit log calls it. */
  action: string;
  /** The delivery or event that was asked about. */
  target: { id: string; tenant: string };
  input?: unknown;
  idempotencyKey: string | undefined;
}

/** Runs `work` once for each key, audits it, and replies with the delivery whose id it returns. */
export async function changeDelivery(
  ctx: Context,
  { action, target, input, idempotencyKey }: DeliveryAction,
  work: (tx: QueueTx) => Promise<string>,
): Promise<Delivery> {
  const { id: targetId, tenant } = target;
  const repeatable = { key: idempotencyKey, tenant, request: [action, targetId, input] };
  const { dueAt, ...row } = await idempotent(ctx, repeatable, async (tx) => {
    const changed = await findDelivery(ctx, await work(tx), tx);
    const details = changed.id === targetId ? {} : { deliveryId: changed.id };
    await recordAudit(tx, ctx.actor, { action, tenant, targetId, endpointId: changed.endpointId, details });
    // A result that is kept for repeats would outlive an erasure, so it holds no preview.
    return withPreviews(changed, []);
  });
  const [current] = row.attempts.length > 0 ? await readDeliveries(ctx.runtime.db, [row.id]) : [];
  // A repeat's result has been through JSON, which makes text of a date.
  return presentDelivery(ctx.actor, withPreviews({ ...row, dueAt: dueAt && new Date(dueAt) }, current?.attempts ?? []));
}

function withPreviews(row: StoredDelivery, from: StoredDelivery["attempts"]): StoredDelivery {
  return { ...row, attempts: row.attempts.map((attempt, i) => ({ ...attempt, preview: from[i]?.preview ?? null })) };
}

export function notPending(status: DeliveryStatus, verb: string): Refusal {
  const hint = status === "delivering" ? "Wait for the attempt to end." : "To send the event again, resend it.";
  return new Refusal(
    "webhook_delivery_not_pending",
    `Only a pending delivery can be ${verb}, and this one's status is ${status}. ${hint}`,
  );
}
