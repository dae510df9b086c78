import type { LiveEndpoint, StoredEndpoint } from "@/lib/db/endpoint-row";
import { type QueueTx, queueTransaction } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import { type Endpoint, type UpdateEndpointInput, updateEndpointSchema } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { validate } from "../validate";
import { checkDestination, checkExternalIdIsFree, checkFilterTotal } from "./checks";
import { findEndpoint, lockEndpoint } from "./find";
import { planUpdate } from "./plan-update";
import { presentEndpoint } from "./present";
import { reviseEndpoint } from "./revise";

export async function updateEndpoint(ctx: Context, id: string, input: UpdateEndpointInput): Promise<Endpoint> {
  const { cipher } = ctx.runtime;
  authorize(ctx, "endpoints.operate");
  const given = validate(updateEndpointSchema, input);
  if (Object.keys(given).some((name) => name !== "status")) authorize(ctx, "endpoints.edit");

  const found = await findEndpoint(ctx, id);
  const { destination } = planUpdate(ctx, found, given);
  if (destination) await checkDestination(ctx, destination);

  const updated = await queueTransaction(ctx.runtime, async (tx) =>
    applyUpdate(ctx, tx, await lockEndpoint(ctx, tx, found), given),
  );
  return presentEndpoint(cipher, updated);
}

/** Changes an endpoint that `lockEndpoint` returned. It checks neither permission nor destination. */
export async function applyUpdate(
  ctx: Context,
  tx: QueueTx,
  current: LiveEndpoint,
  given: UpdateEndpointInput,
): Promise<StoredEndpoint> {
  const { changed, data, refusal } = planUpdate(ctx, current, given);
  if (refusal) throw refusal;
  if (changed.length === 0) return current;
  if (changed.includes("externalId")) {
    await checkExternalIdIsFree(tx, { ...current, externalId: given.externalId ?? null });
  }
  const revised = await reviseEndpoint(tx, ctx.actor, current, data, changed);
  await checkFilterTotal(ctx, tx, revised, current.filter);
  return revised;
}
