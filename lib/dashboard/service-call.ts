import type { z } from "zod";
import { describeOutage, isDatabaseAway } from "@/lib/db/errors";
import type { Context } from "@/lib/runtime/context";
import { sharedRuntime } from "@/lib/runtime/next-host";
import type { Reply } from "@/lib/schemas/dashboard";
import { isRefusal } from "@/lib/schemas/errors";
import { validate } from "@/lib/services/validate";

export type ServiceCall<Input, Output> = (ctx: Context, input: Input, idempotencyKey?: string) => Promise<Output>;

/** Checks what the browser sent, and hands it on as it came, since a service does its own parsing. */
export function checked<Schema extends z.ZodType, Output>(
  schema: Schema,
  run: ServiceCall<z.input<Schema>, Output>,
): ServiceCall<z.input<Schema>, Output> {
  return async (ctx, input, idempotencyKey) => {
    validate(schema, input);
    return run(ctx, input, idempotencyKey);
  };
}

/** Turns whatever `work` throws into words for the person at the screen. */
export async function reply<T>(work: () => Promise<T>): Promise<Reply<T>> {
  try {
    return { data: await work() };
  } catch (error) {
    if (isRefusal(error)) return { error: { code: error.code, message: error.message } };
    if (isDatabaseAway(error)) {
      return { error: { code: "service_unavailable", message: `${describeOutage(error)}. Try again shortly.` } };
    }
    (await sharedRuntime()).log.error({ err: error }, "A dashboard request failed");
    return { error: { code: "internal_error", message: "Something went wrong. The server's log has the details." } };
  }
}
