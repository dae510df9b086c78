import type { z } from "zod";
import type { Action } from "@/lib/schemas/dashboard";
import { checked, type Operation, reply } from "./operation";
import { requestContext } from "./session";

/** A server action for a signed-in caller. The service that it calls checks their role. */
export function action<Schema extends z.ZodType, Output>(
  schema: Schema,
  run: Operation<z.input<Schema>, Output>,
): Action<z.input<Schema>, Output> {
  const operation = checked(schema, run);
  return async (input, call) =>
    reply(async () => operation(await requestContext(call?.environment), input, call?.idempotencyKey));
}
