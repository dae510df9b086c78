import { deriveKey } from "@/lib/platform/cipher";
import type { Settings } from "@/lib/platform/settings";

/** Browsers share cookies among the ports of a host, so each installation names its own. */
export function cookiePrefix({ secret, publicUrl }: Settings): string {
  return `hookwell-${deriveKey(secret, `cookie names at ${publicUrl}`, 4).toString("hex")}`;
}

export function cookiesAreSecure({ publicUrl }: Settings): boolean {
  return publicUrl.startsWith("https:");
}

export function portalCookie(settings: Settings): { name: string; secure: boolean; httpOnly: true; sameSite: "lax" } {
  const secure = cookiesAreSecure(settings);
  return {
    name: `${secure ? "__Secure-" : ""}${cookiePrefix(settings)}.portal`,
    secure,
    httpOnly: true,
    sameSite: "lax",
  };
}
