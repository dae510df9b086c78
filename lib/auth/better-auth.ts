import { prismaAdapter } from "better-auth/adapters/prisma";
import { APIError, createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { nextCookies } from "better-auth/next-js";
import { z } from "zod";
import { deriveKey } from "@/lib/platform/cipher";
import type { Runtime } from "@/lib/runtime/context";
import { PASSWORD_LENGTH } from "@/lib/schemas/user";
import { cookiePrefix, cookiesAreSecure } from "./cookies";

const SESSION_SECONDS = 14 * 24 * 3600;

/** Signs in a user who has just spent a one-time link. */
const startSession = createAuthEndpoint.serverOnly(
  { method: "POST", body: z.object({ userId: z.string() }) },
  async (call) => {
    const { internalAdapter } = call.context;
    const user = await internalAdapter.findUserById(call.body.userId);
    if (!user) throw new APIError("UNAUTHORIZED");
    const session = await internalAdapter.createSession(user.id);
    await setSessionCookie(call, { user, session });
    return { token: session.token };
  },
);

function createAuth({ db, settings }: Runtime) {
  return betterAuth({
    baseURL: settings.publicUrl,
    secret: deriveKey(settings.secret, "session cookies").toString("base64"),
    database: prismaAdapter(db, { provider: "postgresql" }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    user: { additionalFields: { role: { type: "string", input: false } } },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: {
      cookiePrefix: cookiePrefix(settings),
      useSecureCookies: cookiesAreSecure(settings),
      ipAddress: { disableIpTracking: true },
    },
    telemetry: { enabled: false },
    // Its failures are thrown as well, and logged where they are caught.
    logger: { disabled: true },
    plugins: [{ id: "one-time-links", endpoints: { startSession } }, nextCookies()],
  });
}

type AuthApi = ReturnType<typeof createAuth>["api"];

const apis = new WeakMap<Runtime, AuthApi>();

/** Only server code calls better-auth: none of its HTTP routes is mounted. */
export function authApi(runtime: Runtime): AuthApi {
  const api = apis.get(runtime) ?? createAuth(runtime).api;
  apis.set(runtime, api);
  return api;
}
