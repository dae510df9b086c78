import { Webhook } from "standardwebhooks";
import type { CallApi } from "../support/api";
import { bodyOf, changeEndpoint, publishAll } from "../support/calls";
import type { ReceivedRequest, Receiver } from "../support/receiver";
import { until } from "../support/until";
import type { Access, Backlog } from "./fixture";

export const ALERTS_PATH = "/alerts";
const LIMIT_MS = 60_000;

/** A request, without what differs from one run to the next. */
export interface Sent {
  path: string;
  headers: Record<string, string>;
  signatures: number;
  body: string;
}

const STEADY_HEADERS = [
  "webhook-id",
  "webhook-attempt",
  "webhook-replayed",
  "content-type",
  "authorization",
  "x-token",
];

/**
 * Lets a sending server finish the backlog and some new events, verifies every request with each of its endpoint's
 * secrets, and returns them by path. The release and today's code both do this, and must agree.
 */
export async function carryOn(
  api: CallApi,
  receiver: Receiver,
  { access, backlog }: { access: Access; backlog: Backlog },
): Promise<Sent[]> {
  const read = (path: string, key = access.keys.live) => bodyOf(200, api("GET", path, undefined, { key }));
  async function drained(): Promise<boolean> {
    for (const key of Object.values(access.keys)) {
      const { data } = await read("/v1/webhook-deliveries?limit=100", key);
      if (data.some(({ status }: { status: string }) => status === "pending" || status === "delivering")) return false;
    }
    return true;
  }
  const isOwedAlert = ({ path, body }: ReceivedRequest) =>
    path === ALERTS_PATH && body.includes("endpoint.disabled") && body.includes(backlog.disabledEndpointId);
  const recovered = async () => (await read(`/v1/recoveries/${backlog.recoveryId}`)).status === "done";

  await changeEndpoint(api, backlog.pausedEndpointId, { status: "enabled" });
  await until("the recovery to finish", recovered, LIMIT_MS);
  await until("the alert that was owed", async () => receiver.requests.some(isOwedAlert), LIMIT_MS);
  await until("the backlog to be sent", drained, LIMIT_MS);
  const published = await publishAll(api, backlog.newEvents);
  await until("the new events to be sent", drained, LIMIT_MS);

  const steady = (text: string) =>
    published.reduce((rest, { id, createdAt }, i) => rest.replaceAll(id, `new ${i}`).replace(createdAt, "now"), text);
  const sent = receiver.requests.map(({ path, headers, body }): Sent => {
    for (const secret of backlog.secrets[path.split("?")[0]]) new Webhook(secret).verify(body, headers);
    const kept = STEADY_HEADERS.filter((name) => name in headers).map((name) => [name, steady(headers[name])]);
    const signatures = headers["webhook-signature"].split(" ").length;
    return { path, headers: Object.fromEntries(kept), signatures, body: steady(body.toString()) };
  });
  // Which other alerts fall due depends on the fixture's age. Only an ordered endpoint keeps its order of arrival.
  const place = ({ path, headers }: Sent) => (path === "/ordered" ? path : `${path} ${headers["webhook-id"]}`);
  return sent.filter(({ path }) => path !== ALERTS_PATH).sort((a, b) => place(a).localeCompare(place(b), "en"));
}
