import { createHmac } from "node:crypto";
import { deriveKey } from "@/lib/platform/cipher";
import type { QueueTx } from "@/lib/queue/transaction";
import { queueTransaction } from "@/lib/queue/transaction";
import type { Context } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";

interface Repeatable {
  key: string | undefined;
  tenant: string;
  /** What makes two requests the same: the operation's name, its target and its input. */
  request: unknown;
}

export function checkIdempotencyKey(key: string | undefined): void {
  if (key === undefined || /^[\x21-\x7e]{8,255}$/.test(key)) return;
  throw new Refusal(
    "invalid_idempotency_key",
    "Idempotency-Key must be 8 to 255 visible ASCII characters, such as a UUID.",
  );
}

export function idempotencyKeyReused(): Refusal {
  return new Refusal(
    "idempotency_key_reused",
    "This Idempotency-Key was already used for a different request. Use a new key for a new request.",
  );
}

function inNameOrder(_name: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Keyed, because a request may hold a password that a plain hash would let someone guess. */
function digest(secret: string, request: unknown): string {
  return createHmac("sha256", deriveKey(secret, "idempotency"))
    .update(JSON.stringify(request, inNameOrder))
    .digest("base64url");
}

/**
 * Runs `work` in a transaction, once for each key, and gives every repeat the first result, which must be plain JSON.
 * A repeat may come from another caller: authorise before this, and trim the result for the caller after it.
 */
export async function idempotent<Result>(
  { runtime, actor }: Context,
  { key, tenant, request }: Repeatable,
  work: (tx: QueueTx) => Promise<Result>,
): Promise<Result> {
  checkIdempotencyKey(key);
  if (key === undefined) return queueTransaction(runtime, work);

  const identity = { key, tenant, environment: actor.environment };
  const where = { key_tenant_environment: identity };
  const requestDigest = digest(runtime.settings.secret, request);
  return queueTransaction(runtime, async (tx) => {
    // A simultaneous request with this key waits here until the first one commits or rolls back.
    const inserted = await tx.idempotencyKey.createMany({
      data: { ...identity, requestDigest, result: "" },
      skipDuplicates: true,
    });
    if (inserted.count === 0) {
      const first = await tx.idempotencyKey.findUniqueOrThrow({ where });
      if (first.requestDigest !== requestDigest) throw idempotencyKeyReused();
      return JSON.parse(runtime.cipher.open(first.result)).result;
    }
    const result = await work(tx);
    await tx.idempotencyKey.update({ where, data: { result: runtime.cipher.seal(JSON.stringify({ result })) } });
    return result;
  });
}
