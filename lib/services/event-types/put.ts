import { z } from "zod";
import { transaction } from "@/lib/db/client";
import type { Context } from "@/lib/runtime/context";
import { eventTypeNameSchema } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";
import { type EventType, type EventTypeInput, eventTypeInputSchema } from "@/lib/schemas/event";
import { authorize } from "../access";
import { recordAudit } from "../audit/record";
import { validate } from "../validate";
import { presentEventType } from "./present";

const nameSchema = z.object({ type: eventTypeNameSchema });

/** Replaces what the catalogue says about a type, which need not have been published yet. */
export async function putEventType(ctx: Context, type: string, input: EventTypeInput): Promise<EventType> {
  authorize(ctx, "eventTypes.edit");
  const { environment, tenant } = ctx.actor;
  if (tenant !== null) {
    throw new Refusal("insufficient_scope", "All tenants share the catalogue. Use a key that is not tied to a tenant.");
  }
  validate(nameSchema, { type });
  const { description = null, firesWhen = null, example = null } = validate(eventTypeInputSchema, input);
  const notes = { description, firesWhen, example: example === null ? null : JSON.stringify(example) };

  return transaction(ctx.runtime.db, async (tx) => {
    const row = await tx.eventType.upsert({
      where: { environment_type: { environment, type } },
      create: { environment, type, ...notes },
      update: notes,
    });
    await recordAudit(tx, ctx.actor, { action: "event_type.updated", targetId: type });
    return presentEventType(row);
  });
}
