import { isAPIError } from "better-auth/api";
import { parseCookies } from "better-auth/cookies";
import type { Runtime } from "@/lib/runtime/context";
import type { Viewer } from "@/lib/schemas/dashboard";
import { authApi } from "./better-auth";
import { portalCookie } from "./cookies";
import { findPass } from "./pass";
import { portalViewerOf, userViewerOf } from "./viewers";

/** Whose cookies these are. A portal session comes first, so staff who open a link see what the tenant sees. */
export async function identify(runtime: Runtime, headers: Headers): Promise<Viewer | null> {
  const portalToken = parseCookies(headers.get("cookie") ?? "").get(portalCookie(runtime.settings).name);
  const pass = portalToken && (await findPass(runtime, portalToken, "portal_session"));
  if (pass) return portalViewerOf(pass);
  try {
    const session = await authApi(runtime).getSession({ headers });
    return session && userViewerOf(session.user);
  } catch (error) {
    // better-auth wraps the database's error, which callers need in order to tell an outage from a fault.
    throw (isAPIError(error) && error.cause) || error;
  }
}
