import type { Cause } from "@/lib/schemas/attempt";

/** Why a stage could not go on. All of it is stored with the attempt, so it names no URL, host, address or secret. */
export interface Failure {
  code: string;
  cause: Cause;
  /** A sentence for people. */
  error: string;
}

export function isFailure(result: object): result is Failure {
  return "cause" in result;
}

/** The headers that a stage adds to a request. */
export interface AddedHeaders {
  /** Names and values in turn. */
  headers: readonly string[];
  /** The parts of their values that must not be stored if the receiver echoes them. */
  sensitive: readonly string[];
}

/** A stage's part of the shell script that repeats a request. Customers read it, so each secret in it is a `MASK`. */
export interface ShellPart {
  /** Run before curl. They may read `$SECRET`, `$ID`, `$TIME` and `$BODY`. */
  lines: string[];
  /** Quoted for the shell. */
  curlArguments: string;
}
