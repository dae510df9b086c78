"use server";

import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import type { z } from "zod";
import { authApi } from "@/lib/auth/better-auth";
import { portalCookie } from "@/lib/auth/cookies";
import { localPath } from "@/lib/auth/local-path";
import { discardPass } from "@/lib/auth/pass";
import { type ProvenUser, signInWithPassword, startSession } from "@/lib/auth/password";
import { reply } from "@/lib/dashboard/service-call";
import { whileRendering } from "@/lib/dashboard/session";
import type { Runtime } from "@/lib/runtime/context";
import { sharedRuntime } from "@/lib/runtime/next-host";
import type { EntryState } from "@/lib/schemas/dashboard";
import { choosePasswordSchema, linkSchema, setupSchema, signInSchema } from "@/lib/schemas/user";
import { openPortal } from "@/lib/services/portal/open";
import { choosePassword } from "@/lib/services/users/choose-password";
import { completeSetup } from "@/lib/services/users/complete-setup";
import { spendSignInLink } from "@/lib/services/users/sign-in-link";
import { validate } from "@/lib/services/validate";

// The only actions that need no session: each takes a password or a one-time link instead.

/** Returns whether the browser held a portal session. */
async function leavePortal({ db, settings }: Runtime): Promise<boolean> {
  const jar = await cookies();
  const cookie = portalCookie(settings);
  const token = jar.get(cookie.name)?.value;
  if (!token) return false;
  jar.delete(cookie);
  return discardPass(db, token);
}

/** Checks a form, lets its sender in, and goes on to the page that they wanted. */
async function admit<Schema extends z.ZodObject>(
  form: FormData,
  schema: Schema,
  letIn: (runtime: Runtime, input: z.output<Schema>) => Promise<void>,
): Promise<EntryState> {
  const result = await reply(async () => {
    const fields = Object.fromEntries(Object.keys(schema.shape).map((name) => [name, form.get(name)]));
    await letIn(await sharedRuntime(), validate(schema, fields));
  });
  if ("error" in result) return { error: result.error.message, email: String(form.get("email") ?? "") };
  redirect(localPath(form.get("next")));
}

async function becomeUser(runtime: Runtime, user: ProvenUser): Promise<void> {
  await startSession(runtime, await headers(), user);
  await leavePortal(runtime);
}

export async function signIn(_last: EntryState, form: FormData): Promise<EntryState> {
  return admit(form, signInSchema, async (runtime, input) => {
    await signInWithPassword(runtime, await headers(), input);
    await leavePortal(runtime);
  });
}

export async function createFirstAdmin(_last: EntryState, form: FormData): Promise<EntryState> {
  return admit(form, setupSchema, async (runtime, input) => becomeUser(runtime, await completeSetup(runtime, input)));
}

export async function acceptInvitation(_last: EntryState, form: FormData): Promise<EntryState> {
  return admit(form, choosePasswordSchema, async (runtime, input) =>
    becomeUser(runtime, await choosePassword(runtime, input)),
  );
}

export async function redeemSignInLink(_last: EntryState, form: FormData): Promise<EntryState> {
  return admit(form, linkSchema, async (runtime, { token }) =>
    becomeUser(runtime, await spendSignInLink(runtime, token)),
  );
}

export async function enterPortal(_last: EntryState, form: FormData): Promise<EntryState> {
  return admit(form, linkSchema, async (runtime, { token }) => {
    const session = await openPortal(runtime, token);
    await leavePortal(runtime);
    // The cookie outlasts the session, which lets the sign-in page tell a tenant what has happened.
    (await cookies()).set({ ...portalCookie(runtime.settings), value: session.token });
  });
}

/** Staff who opened a portal link leave only the portal, and are themselves again. */
export async function signOut(): Promise<void> {
  const runtime = await whileRendering(sharedRuntime());
  if (await whileRendering(leavePortal(runtime))) redirect("/portal");
  await authApi(runtime).signOut({ headers: await headers() });
  redirect("/login");
}
