import type { Settings } from "@/lib/platform/settings";
import type { OneTimeLink } from "@/lib/schemas/portal";
import type { IssuedPass } from "./pass";

type LandingPage = "/setup" | "/invite" | "/login/link" | "/portal";

export function linkTo(settings: Settings, page: LandingPage, { token, expiresAt }: IssuedPass): OneTimeLink {
  return { url: `${settings.publicUrl}${page}?token=${token}`, expiresAt: expiresAt.toISOString() };
}
