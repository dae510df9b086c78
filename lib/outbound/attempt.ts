import { databaseNow } from "@/lib/platform/clock";
import type { Outcome } from "@/lib/schemas/attempt";
import { authenticate } from "./authenticate/authenticator";
import { exchange } from "./connect/exchange";
import { judgeExchange, type StartedAttempt, unsentOutcome } from "./judge/outcome";
import { addHeaders, type Message, render } from "./render";
import { type AddedHeaders, type Failure, isFailure } from "./stage";
import type { Target } from "./target";

/**
 * One attempt: render, authenticate, sign, connect, judge. It is not `async`, so that with credentials at hand the
 * request is on its way when this returns.
 */
export function runAttempt(target: Target, message: Message): Promise<Outcome> {
  const attempt = { target, message, at: databaseNow(), request: render(target, message) };
  const credentials = authenticate(target.authenticator, target.timeoutMs);
  if (!(credentials instanceof Promise)) return signAndSend(attempt, credentials, 0);
  const since = performance.now();
  return credentials.then((fetched) => signAndSend(attempt, fetched, Math.round(performance.now() - since)));
}

/** `waitedMs` went on getting the credentials, and counts towards the attempt's timeout and duration. */
function signAndSend(attempt: StartedAttempt, credentials: AddedHeaders | Failure, waitedMs: number): Promise<Outcome> {
  const { target, message, request, at } = attempt;
  if (isFailure(credentials)) return Promise.resolve(unsentOutcome(at, waitedMs, credentials));
  addHeaders(request, credentials);

  const now = Date.now();
  const content = { id: message.event.id, timestamp: String(Math.floor(now / 1000)), body: request.body };
  for (const signer of target.signers) addHeaders(request, signer.sign(content, now));

  // A ping opens its own connection, so that it tries the name, the port and the certificate as they are now.
  const options = { timeoutMs: Math.max(1, target.timeoutMs - waitedMs), pooled: message.deliveryId !== null };
  return exchange(target.link, request, options, (result) => {
    if (!isFailure(result.reply) && result.reply.status === 401) target.authenticator?.refused?.(credentials);
    return judgeExchange(attempt, result, waitedMs + result.durationMs);
  });
}
