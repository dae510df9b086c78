import { createHash, randomBytes } from "node:crypto";
import type { Pass, Prisma, Tx } from "@/lib/db/client";
import type { Settings } from "@/lib/platform/settings";
import { HOUR_MS } from "@/lib/schemas/durations";
import { Refusal } from "@/lib/schemas/errors";
import { issuerStands } from "./issuer";

/** A pass is a random token, stored hashed, that is good for one purpose and a limited time. */
const LIFETIME_MS = {
  setup: 24 * HOUR_MS,
  invitation: 7 * 24 * HOUR_MS,
  password_reset: 24 * HOUR_MS,
  sign_in: HOUR_MS,
  portal_link: HOUR_MS,
  portal_session: 8 * HOUR_MS,
};
export type Purpose = keyof typeof LIFETIME_MS;

export interface IssuedPass {
  token: string;
  expiresAt: Date;
}

/** A runtime, or its settings with a transaction. */
interface Store {
  db: Tx;
  settings: Settings;
}

function digestOf(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}

function stillGood(purposes: Purpose[]): Prisma.PassWhereInput {
  return { purpose: { in: purposes }, expiresAt: { gt: new Date() } };
}

function newPass(purpose: Purpose): IssuedPass {
  return { token: randomBytes(32).toString("base64url"), expiresAt: new Date(Date.now() + LIFETIME_MS[purpose]) };
}

export async function issuePass(
  tx: Tx,
  purpose: Purpose,
  { subject = "", grant = "", issuedBy }: { subject?: string; grant?: string; issuedBy: string },
): Promise<IssuedPass> {
  const { token, expiresAt } = newPass(purpose);
  await tx.pass.create({ data: { digest: digestOf(token), purpose, subject, grant, issuedBy, expiresAt } });
  return { token, expiresAt };
}

/** Looks without spending, so that opening a link, or a chat's preview of it, costs nothing. */
export async function findPass({ db, settings }: Store, token: string, ...purposes: Purpose[]): Promise<Pass | null> {
  const pass = await db.pass.findFirst({ where: { digest: digestOf(token), ...stillGood(purposes) } });
  return pass && (await issuerStands(db, settings, pass)) ? pass : null;
}

function deadLink(): Refusal {
  return new Refusal("not_found", "This link has expired or was already used. Ask for a new one.");
}

export async function requirePass(store: Store, token: string, ...purposes: Purpose[]): Promise<Pass> {
  const pass = await findPass(store, token, ...purposes);
  if (!pass) throw deadLink();
  return pass;
}

export async function discardPass(db: Tx, token: string): Promise<boolean> {
  const { count } = await db.pass.deleteMany({ where: { digest: digestOf(token) } });
  return count === 1;
}

/** Of several callers at once, only the one whose delete removes the row gets it. */
export async function spendPass(store: Store, token: string, ...purposes: Purpose[]): Promise<Pass> {
  const pass = await requirePass(store, token, ...purposes);
  if (!(await discardPass(store.db, token))) throw deadLink();
  return pass;
}

/**
 * Spends a pass for one with another purpose and token. It stays the same row, so that whoever is deleting the
 * one at that moment deletes the other.
 */
export async function tradePass(tx: Tx, { digest }: Pass, purpose: Purpose): Promise<IssuedPass> {
  const { token, expiresAt } = newPass(purpose);
  const data = { digest: digestOf(token), purpose, expiresAt };
  if ((await tx.pass.updateMany({ where: { digest }, data })).count === 0) throw deadLink();
  return { token, expiresAt };
}

/** Ends the links that a user or a key made, and the portal sessions that those opened. */
export async function revokePassesBy(tx: Tx, issuedBy: string): Promise<void> {
  await tx.pass.deleteMany({ where: { issuedBy } });
}

/** Returns how many were still good. */
export async function revokePasses(
  tx: Tx,
  holder: { subject: string; grant?: string },
  ...purposes: Purpose[]
): Promise<number> {
  return (await tx.pass.deleteMany({ where: { ...holder, ...stillGood(purposes) } })).count;
}

export function listPasses(db: Tx, purpose: Purpose): Promise<Pass[]> {
  return db.pass.findMany({ where: stillGood([purpose]), orderBy: { subject: "asc" } });
}

/** Clears away passes and sessions that have run out. Called when someone signs in, by password or by portal link. */
export async function sweepExpired(db: Tx): Promise<void> {
  const past = { lt: new Date() };
  await db.pass.deleteMany({ where: { expiresAt: past } });
  await db.session.deleteMany({ where: { expiresAt: past } });
  await db.passwordTry.deleteMany({ where: { resetsAt: past } });
}
