import { createHmac } from "node:crypto";
import { deriveKey } from "@/lib/platform/cipher";
import { type QueueTx, queueTransaction } from "@/lib/queue/transaction";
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

/** Runs `work` with the key's row locked. It gets what the key holds, or nothing if the key is new, and may replace that. */
function withKey<Held>(
  { runtime, actor }: Context,
  { key, tenant, request }: Repeatable,
  work: (tx: QueueTx, held?: Held) => Promise<Held>,
): Promise<Held> {
  checkIdempotencyKey(key);
  if (key === undefined) return queueTransaction(runtime, work);

  const identity = { key, tenant, environment: actor.environment };
  const where = { key_tenant_environment: identity };
  const requestDigest = digest(runtime.settings.secret, request);
  return queueTransaction(runtime, async (tx) => {
    // A simultaneous request with this key waits here until the first one commits or rolls back.
    const [row] = await tx.$queryRaw<[{ requestDigest: string; result: string }]>`
      INSERT INTO idempotency_key (key, tenant, environment, request_digest, result)
      VALUES (${key}, ${tenant}, ${actor.environment}, ${requestDigest}, '')
      ON CONFLICT (key, tenant, environment) DO UPDATE SET result = idempotency_key.result
      RETURNING request_digest AS "requestDigest", result`;
    if (row.requestDigest !== requestDigest) throw idempotencyKeyReused();
    const held: Held | undefined = row.result === "" ? undefined : JSON.parse(runtime.cipher.open(row.result));
    const next = await work(tx, held);
    if (next !== held)
      await tx.idempotencyKey.update({ where, data: { result: runtime.cipher.seal(JSON.stringify(next)) } });
    return next;
  });
}

/**
 * Runs `work` in a transaction, once for each key, and gives every repeat the first result, which must be plain JSON.
 * A repeat may come from another caller: authorise before this, and trim the result for the caller after it.
 */
export async function idempotent<Result>(
  ctx: Context,
  repeatable: Repeatable,
  work: (tx: QueueTx) => Promise<Result>,
): Promise<Result> {
  const { result } = await withKey<{ result: Result }>(
    ctx,
    repeatable,
    async (tx, held) => held ?? { result: await work(tx) },
  );
  return result;
}

/**
 * As `idempotent`, for a request whose result is known only after its transaction. `begin` runs once for each key.
 * `answer` runs until a result has been stored, which every repeat then gets.
 */
export async function idempotentInTwoParts<Begun, Result>(
  ctx: Context,
  repeatable: Repeatable,
  { begin, answer }: { begin(tx: QueueTx): Promise<Begun>; answer(begun: Begun): Promise<Result> },
): Promise<Result> {
  type Held = { begun: Begun } | { result: Result };
  const first = await withKey<Held>(ctx, repeatable, async (tx, held) => held ?? { begun: await begin(tx) });
  if ("result" in first) return first.result;
  const result = await answer(first.begun);
  if (repeatable.key === undefined) return result;
  const kept = await withKey<Held>(ctx, repeatable, async (_, held) => (held && "result" in held ? held : { result }));
  return "result" in kept ? kept.result : result;
}
