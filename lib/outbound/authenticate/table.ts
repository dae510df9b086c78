import type { AuthenticationMethod } from "./authenticator";
import { urlCredentials } from "./url-credentials";

/** An endpoint uses the first of these that applies to it. */
export const AUTHENTICATORS = {
  urlCredentials,
} satisfies Record<string, AuthenticationMethod>;
