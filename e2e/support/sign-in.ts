import { authApi } from "@/lib/auth/better-auth";
import { portalCookie } from "@/lib/auth/cookies";
import type { Environment } from "@/lib/schemas/actor";
import { createPortalLink } from "@/lib/services/portal/create-link";
import { openPortal } from "@/lib/services/portal/open";
import type { Instance } from "./instance";

export const PASSWORD = "correct horse battery";

export function tokenOf(link: string | null): string {
  return new URL(link ?? "").searchParams.get("token") ?? "";
}

/** The `Cookie` header of a user who has signed in. */
export async function cookieOf(
  { runtime }: Pick<Instance, "runtime">,
  email: string,
  password = PASSWORD,
): Promise<string> {
  const { headers } = await authApi(runtime).signInEmail({ body: { email, password }, returnHeaders: true });
  return headers.getSetCookie()[0]?.split(";")[0] ?? "";
}

/** The `Cookie` header of a tenant who has opened a portal link. */
export async function portalCookieOf(
  app: Instance,
  tenant: string,
  environment: Environment = "live",
): Promise<string> {
  const { url } = await createPortalLink(app.context({ environment }), tenant);
  return `${portalCookie(app.runtime.settings).name}=${(await openPortal(app.runtime, tokenOf(url))).token}`;
}
