import { isAPIError } from "better-auth/api";
import { verifyPassword } from "better-auth/crypto";
import type { Tx } from "@/lib/db/client";
import { clientAddressHeader } from "@/lib/platform/client-address";
import type { Runtime } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { PASSWORD_LENGTH, type User } from "@/lib/schemas/user";
import { authApi } from "./better-auth";
import { sweepExpired } from "./pass";
import { limitPasswordTries } from "./password-tries";

/** Whose password was what, at the moment when they showed who they are. It is void once the password changes. */
export interface Proof {
  email: string;
  passwordHash: string | null;
}

export type ProvenUser = User & Proof;

/** Waits for a change of the password that is under way. */
export async function passwordHashOf(db: Tx, email: string): Promise<string | null> {
  const [account] = await db.$queryRaw<{ password: string | null }[]>`
    SELECT password FROM auth_account WHERE user_id = (SELECT id FROM auth_user WHERE email = ${email}) FOR SHARE`;
  return account?.password ?? null;
}

export async function requireSamePassword(db: Tx, { email, passwordHash }: Proof): Promise<void> {
  if ((await passwordHashOf(db, email)) === passwordHash) return;
  throw new Refusal("invalid_request", "The password has just been changed. Sign in with the new one.");
}

/** A change of password ends only the sessions that exist, so one that starts meanwhile must end itself. */
async function confirmSession(db: Tx, token: string, proof: Proof): Promise<void> {
  await requireSamePassword(db, proof).catch(async (error) => {
    await db.session.deleteMany({ where: { token } });
    throw error;
  });
}

/** better-auth limits only its HTTP routes, so every call that checks a password goes through here. */
function limited(
  { db, settings }: Runtime,
  headers: Headers,
  email: string,
  check: () => Promise<void>,
): Promise<void> {
  return limitPasswordTries(db, { email, address: headers.get(clientAddressHeader(settings.secret)) }, check);
}

export async function signInWithPassword(
  runtime: Runtime,
  headers: Headers,
  body: { email: string; password: string },
): Promise<void> {
  const { db } = runtime;
  const { email } = body;
  await sweepExpired(db);
  await limited(runtime, headers, email, async () => {
    const proof = { email, passwordHash: await passwordHashOf(db, email) };
    const { token } = await authApi(runtime)
      .signInEmail({ headers, body })
      .catch((error) => {
        const wrong = isAPIError(error) && error.statusCode < 500;
        throw wrong ? new Refusal("invalid_request", "The email address or the password is wrong.") : error;
      });
    await confirmSession(db, token, proof);
  });
}

/** Signs in a user who has just spent a one-time link. */
export async function startSession(runtime: Runtime, headers: Headers, user: ProvenUser): Promise<void> {
  const { token } = await authApi(runtime).startSession({ body: { userId: user.id }, headers });
  await confirmSession(runtime.db, token, user);
}

/** Checks the password of a user who is signed in already. */
export async function checkPassword(
  runtime: Runtime,
  headers: Headers,
  email: string,
  password: string,
): Promise<Proof> {
  const hash = await passwordHashOf(runtime.db, email);
  await limited(runtime, headers, email, async () => {
    const right = hash && password.length <= PASSWORD_LENGTH.max && (await verifyPassword({ hash, password }));
    if (!right) throw new Refusal("invalid_request", "The current password is wrong.");
  });
  return { email, passwordHash: hash };
}
