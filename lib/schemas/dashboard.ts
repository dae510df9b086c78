import { type Actor, type Environment, environmentSchema, type Role } from "./actor";
import type { ErrorCode } from "./errors";

/** Someone at the dashboard: a user with a role, or a tenant by portal link. */
export interface Viewer extends Actor {
  role: Role | null;
}

/** What every server action and data route answers. */
export type Reply<T> = { data: T } | { error: { code: ErrorCode; message: string } };

/** A server action as the browser calls it. */
export type Action<Input, Output> = (
  input: Input,
  call: { viewerId: string; environment: Environment; idempotencyKey: string },
) => Promise<Reply<Output>>;

/** What a sign-in form shows after a try that failed. */
export type EntryState = { error: string; email: string } | null;

/** Of an error thrown while rendering, Next sends the browser only the digest. */
export const DATABASE_AWAY_DIGEST = "HOOKWELL_DATABASE_AWAY";

/** The environment that `?env=` asks for. */
export function chosenEnvironment(parameter: unknown): Environment {
  return environmentSchema.catch("live").parse(parameter);
}
