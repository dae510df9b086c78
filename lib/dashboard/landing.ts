import { findPass, type Purpose } from "@/lib/auth/pass";
import { sharedRuntime } from "@/lib/runtime/next-host";
import { type SearchParams, whileRendering } from "./session";

interface Landing {
  token: string;
  purpose: string;
  subject: string;
  grant: string;
}

/** What the one-time link that opened this page is for, or null if it is no longer good. Nothing is spent. */
export async function landing(searchParams: SearchParams, ...purposes: Purpose[]): Promise<Landing | null> {
  const token = String((await searchParams).token);
  const pass = await whileRendering(sharedRuntime().then((runtime) => findPass(runtime, token, ...purposes)));
  return pass && { token, purpose: pass.purpose, subject: pass.subject, grant: pass.grant };
}
