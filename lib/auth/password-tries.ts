import ipaddr from "ipaddr.js";
import type { Tx } from "@/lib/db/client";
import { Refusal } from "@/lib/schemas/errors";

const WINDOW_MINUTES = 15;
export const TRIES_PER_ACCOUNT = 10;
export const TRIES_PER_ADDRESS = 30;

/** One IPv6 subscriber has a whole /64 to choose from. Unknown addresses have no key, or they would lock each other out. */
function addressKey(address: string | null): string | null {
  if (!address || !ipaddr.isValid(address)) return null;
  const parsed = ipaddr.process(address);
  return `address ${parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : parsed}`;
}

function accountKey(email: string): string {
  return `account ${email}`;
}

async function countTry(db: Tx, key: string, limit: number): Promise<void> {
  const [row] = await db.$queryRaw<[{ count: number; minutes: number }]>`
    INSERT INTO password_try AS t (key, count, resets_at)
    VALUES (${key}, 1, now() + make_interval(mins => ${WINDOW_MINUTES}::int))
    ON CONFLICT (key) DO UPDATE SET
      count = CASE WHEN t.resets_at > now() THEN t.count + 1 ELSE 1 END,
      resets_at = CASE WHEN t.resets_at > now() THEN t.resets_at ELSE excluded.resets_at END
    RETURNING count, least(ceil(extract(epoch FROM resets_at - now()) / 60), ${WINDOW_MINUTES}::int)::int AS minutes`;
  if (row.count <= limit) return;
  const wait = row.minutes === 1 ? "a minute" : `${row.minutes} minutes`;
  throw new Refusal("invalid_request", `Too many wrong passwords. Try again in ${wait}.`);
}

export async function forgetPasswordTries(db: Tx, email: string): Promise<void> {
  await db.passwordTry.deleteMany({ where: { key: accountKey(email) } });
}

/**
 * Runs a password check unless its account or address has failed too often.
 * A try is counted before the check and given back after a success, so tries made at once cannot pass the limit.
 */
export async function limitPasswordTries(
  db: Tx,
  { email, address }: { email: string; address: string | null },
  check: () => Promise<unknown>,
): Promise<void> {
  const key = addressKey(address);
  if (key) await countTry(db, key, TRIES_PER_ADDRESS);
  await countTry(db, accountKey(email), TRIES_PER_ACCOUNT);
  await check();
  await forgetPasswordTries(db, email);
  if (key) await db.passwordTry.updateMany({ where: { key }, data: { count: { decrement: 1 } } });
}
