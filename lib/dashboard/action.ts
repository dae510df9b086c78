import type { z } from "zod";
import type { Action } from "@/lib/schemas/dashboard";
import { Refusal } from "@/lib/schemas/errors";
import { checked, reply, type ServiceCall } from "./service-call";
import { requestContext } from "./session";

/** A server action for a signed-in caller. The service that it calls checks their role. */
export function action<Schema extends z.ZodType, Output>(
  schema: Schema,
  run: ServiceCall<z.input<Schema>, Output>,
): Action<z.input<Schema>, Output> {
  const serviceCall = checked(schema, run);
  return async (input, call) =>
    reply(async () => {
      const ctx = await requestContext(call?.environment);
      // Another tab may have signed in as someone else, or opened another tenant's portal.
      if (call?.viewerId !== ctx.actor.id) throw new Refusal("unauthorized", "This page was opened by someone else.");
      return serviceCall(ctx, input, call.idempotencyKey);
    });
}
