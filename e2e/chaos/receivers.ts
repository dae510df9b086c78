import { setTimeout as sleep } from "node:timers/promises";
import type { CallApi } from "../support/api";
import { startReceiver } from "../support/receiver";
import type { Arrival } from "./checker";
import { pick, roll } from "./plan";
import { insist, SUBSCRIPTIONS } from "./traffic";

export const RETRY_DELAYS = [1, 1];
export const AUTO_DISABLE_AFTER = 5;
/** These fail every attempt, so that some deliveries end `failed`. */
const HOPELESS_SHARE = 0.002;
const FAILING_SHARE = 0.04;
/** Slow replies make sure that a fault finds requests in flight. */
const SLOW_SHARE = 0.05;
const SLOW_MS = 200;
/** Each takes up to this long, so slots come free one by one and the claimed deliveries wait in a line that moves. */
const DAWDLE_MS = 6_000;
/** `null` hangs up in the middle of the status line. */
const FAILURES = [400, 429, 500, 503, null];

export interface FlakyEndpoint {
  id: string;
  eventTypes: string[];
  arrivals: Arrival[];
  close(): Promise<void>;
}

/** Each reply depends only on the seed, the endpoint, the event and the attempt's number. */
export async function startFlakyEndpoint(api: CallApi, seed: number, index: number): Promise<FlakyEndpoint> {
  const arrivals: Arrival[] = [];
  const receiver = await startReceiver(async ({ headers, body, at }, response) => {
    // A long run cannot afford to keep whole requests.
    receiver.requests.pop();
    const { n, dawdle } = JSON.parse(body.toString()).data;
    const attempt = Number(headers["webhook-attempt"]);
    const luck = roll(seed, index, n, attempt);
    const fails = luck < FAILING_SHARE || roll(seed, index, n) < HOPELESS_SHARE;
    const status = fails ? pick(FAILURES, roll(luck)) : 200;
    const [eventId = "", deliveryId = ""] = [headers["webhook-id"], headers["webhook-delivery-id"]];
    const heldMs = (dawdle ? DAWDLE_MS : luck > 1 - SLOW_SHARE ? SLOW_MS : 0) * roll(luck);
    arrivals.push({ eventId, deliveryId, n, attempt, at, heldMs, status });
    if (heldMs > 0) await sleep(heldMs);
    return status ?? void response.socket?.end("HTTP/1.1 2");
  });
  const settings = {
    url: receiver.url,
    timeoutSeconds: 30,
    retryPolicy: { delaysSeconds: RETRY_DELAYS },
    autoDisableAfter: AUTO_DISABLE_AFTER,
  };
  const { id, eventTypes } = await insist(api, "POST", "/v1/webhooks", { ...settings, ...SUBSCRIPTIONS[index] }).catch(
    (error) => receiver.close().then(() => Promise.reject(error)),
  );
  return { id, eventTypes, arrivals, close: receiver.close };
}
