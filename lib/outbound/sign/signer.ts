import type { AddedHeaders, ShellPart } from "@/lib/outbound/stage";
import type { TargetSpec } from "@/lib/outbound/target";

/** What a signature may cover. All of a request's signers get the same. */
export interface SignedContent {
  id: string;
  /** Seconds since the epoch. */
  timestamp: string;
  body: Buffer;
}

/** Signs one endpoint's requests in one scheme. */
export interface Signer {
  /** Its keys, in each form that a receiver could echo. */
  sensitive: readonly string[];
  /** Runs for every attempt. `now`, in milliseconds, tells which secrets still sign. */
  sign(content: SignedContent, now: number): AddedHeaders;
  /** The same in shell, with one secret. It leaves its signature in `variable`, which no other signer is given. */
  reproduce(variable: string): ShellPart;
}

/** A signature scheme. It gives a signer for each use that an endpoint makes of it, which may be none. */
export type SignatureScheme = (spec: TargetSpec) => Signer[];
