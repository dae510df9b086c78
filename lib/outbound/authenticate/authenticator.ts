import type { LinkTo } from "@/lib/outbound/connect/link";
import type { AddedHeaders, Failure, ShellPart } from "@/lib/outbound/stage";
import type { TargetSpec } from "@/lib/outbound/target";

/** Gives one endpoint's requests their credentials. It lives as long as its target, and so may keep a token. */
export interface Authenticator {
  /** Returns a promise only when it has to wait, since that takes the attempt off the synchronous path. */
  credentials(): AddedHeaders | Promise<AddedHeaders | Failure>;
  /** The receiver answered 401 to these credentials, which may no longer be the latest. */
  refused?(credentials: AddedHeaders): void;
  reproduce?(): ShellPart;
}

/**
 * A way to authenticate. It gives null for an endpoint that does not use it. A request of its own goes over `linkTo`,
 * and so passes the destination check and the connectors as a delivery does.
 */
export type AuthenticationMethod = (spec: TargetSpec, linkTo: LinkTo) => Authenticator | null;

const NO_CREDENTIALS: AddedHeaders = { headers: [], sensitive: [] };

const TOO_LATE: Failure = {
  code: "DEADLINE_CREDENTIALS",
  cause: "sender_error",
  error: "The sender did not have the request's credentials in time",
};

/** An attempt's credentials. An authenticator that never answers holds the attempt no longer than its timeout. */
export function authenticate(
  authenticator: Authenticator | null,
  timeoutMs: number,
): AddedHeaders | Promise<AddedHeaders | Failure> {
  const credentials = authenticator?.credentials() ?? NO_CREDENTIALS;
  if (!(credentials instanceof Promise)) return credentials;
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(resolve, timeoutMs, TOO_LATE);
    credentials.then(resolve, reject).finally(() => clearTimeout(deadline));
  });
}
