import { isAPIError } from "better-auth/api";
import { clientAddressHeader } from "@/lib/platform/client-address";
import { Refusal } from "@/lib/schemas/errors";
import type { Context, Runtime } from "@/lib/services/context";
import { authApi } from "./better-auth";
import { sweepExpired } from "./pass";
import { limitPasswordTries } from "./password-tries";

/** better-auth limits only its HTTP routes, so every call that checks a password goes through here. */
async function withPassword(
  { db, settings }: Runtime,
  headers: Headers,
  email: string,
  check: () => Promise<unknown>,
  whenWrong: string,
): Promise<void> {
  try {
    await limitPasswordTries(db, { email, address: headers.get(clientAddressHeader(settings.secret)) }, check);
  } catch (error) {
    throw isAPIError(error) && error.statusCode < 500 ? new Refusal("invalid_request", whenWrong) : error;
  }
}

export async function signInWithPassword(
  runtime: Runtime,
  headers: Headers,
  body: { email: string; password: string },
): Promise<void> {
  await sweepExpired(runtime.db);
  const check = () => authApi(runtime).signInEmail({ headers, body });
  await withPassword(runtime, headers, body.email, check, "The email address or the password is wrong.");
}

/** Also ends the user's other sessions. */
export async function replacePassword(
  { runtime, actor }: Context,
  headers: Headers,
  passwords: { currentPassword: string; newPassword: string },
): Promise<void> {
  if (actor.kind !== "user") throw new Refusal("insufficient_scope", "A portal session has no password.");
  const check = () => authApi(runtime).changePassword({ headers, body: passwords });
  await withPassword(runtime, headers, actor.label, check, "The current password is wrong.");
  // Not changePassword's own option for this: it replaces this session too, which signs out requests on their way.
  await authApi(runtime).revokeOtherSessions({ headers });
}
