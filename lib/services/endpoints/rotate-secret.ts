import { databaseNow } from "@/lib/platform/clock";
import type { Context } from "@/lib/runtime/context";
import {
  type RotatedSecret,
  type RotateSecretInput,
  rotateSecretSchema,
  type StoredSecret,
} from "@/lib/schemas/endpoint";
import { Refusal } from "@/lib/schemas/errors";
import { authorize } from "../access";
import { idempotent } from "../idempotency";
import { validate } from "../validate";
import { findEndpoint, lockEndpoint } from "./find";
import { reviseEndpoint } from "./revise";
import { generateSecret, secretsColumn } from "./secrets";

/** Each one adds a signature to every request, and receivers limit the size of a header. */
const MAX_OVERLAPPING = 20;
const RETIRED_KEPT = 10;

function stepDown(secrets: StoredSecret[], overlapSeconds: number): StoredSecret[] {
  const now = databaseNow();
  const older = secrets.map(({ sealed, createdAt, expiresAt }) => {
    const planned = expiresAt ?? now + overlapSeconds * 1000;
    const end = overlapSeconds === 0 ? Math.min(planned, now) : planned;
    return { sealed: end > now ? sealed : null, createdAt, expiresAt: end };
  });
  if (older.filter(({ sealed }) => sealed).length > MAX_OVERLAPPING) {
    throw new Refusal(
      "invalid_request",
      `${MAX_OVERLAPPING} old secrets still sign, which is the limit. Rotate with overlapSeconds 0 to end them.`,
    );
  }
  return older.filter(({ sealed }, index) => sealed || index < RETIRED_KEPT);
}

export async function rotateSecret(
  ctx: Context,
  id: string,
  input: RotateSecretInput = {},
  idempotencyKey?: string,
): Promise<RotatedSecret> {
  authorize(ctx, "endpoints.edit");
  const { overlapSeconds } = validate(rotateSecretSchema, input);
  const found = await findEndpoint(ctx, id);
  const request = ["rotateSecret", id, overlapSeconds];
  return idempotent(ctx, { key: idempotencyKey, tenant: found.tenant, request }, async (tx) => {
    const current = await lockEndpoint(ctx, tx, found);
    const secret = generateSecret();
    const secrets = secretsColumn(ctx.runtime.cipher, secret, stepDown(current.secrets, overlapSeconds));
    await reviseEndpoint(tx, ctx.actor, current, { secrets }, ["secret"]);
    return { secret };
  });
}
