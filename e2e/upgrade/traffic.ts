import assert from "node:assert/strict";
import type { Delivery } from "@/lib/schemas/delivery";
import type { CallApi, CallOptions } from "../support/api";
import { addEndpoint, bodyOf, changeEndpoint, NO_RETRIES, publishOne } from "../support/calls";
import type { Receiver, ReceiverHandler } from "../support/receiver";
import { until } from "../support/until";
import type { Transcript } from "./answers";
import { ALERTS_PATH } from "./carry-on";
import type { Access, Backlog } from "./fixture";
import type { Release } from "./release";

const ECHOED = "Text that only the erased payload held";
/** Any parser on the way would change this. */
const AWKWARD_DATA = String.raw`{ "total":150.50, "10":1, "2":820982911946154508, "text":"\t \\N \u0000 日本語" }`;
const DAY_SECONDS = 86_400;
const BUSY_SECONDS = "8";

/** How the receiver answers until the release is killed. */
export const troubledReplies: ReceiverHandler = ({ path, headers, body }, response) => {
  const isFirst = headers["webhook-attempt"] === "1";
  if (path === "/echo") return void response.writeHead(422).end(body);
  if (path === "/busy") return void response.writeHead(429, { "retry-after": BUSY_SECONDS }).end();
  // The second attempt gets no reply.
  if (path === "/ordered") return isFirst ? 500 : undefined;
  if (path === "/flaky") return isFirst ? 503 : 200;
  return ["/recovering", "/dead", "/dying"].includes(path) ? 500 : 200;
};

/** Takes a release's endpoints and deliveries to every state. Each endpoint takes the events named after it. */
export class Traffic {
  private readonly secrets: Backlog["secrets"] = {};
  private readonly ids: Record<string, string> = {};
  private readonly since = new Date().toISOString();
  private readonly inTest: CallOptions;
  private published = 0;

  constructor(
    private api: CallApi,
    private readonly receiver: Receiver,
    private readonly transcript: Transcript,
    keys: Access["keys"],
  ) {
    this.inTest = { key: keys.test };
  }

  /** Leaves a server running that does not send. */
  async leaveBacklog(release: Release): Promise<{ api: CallApi; backlog: Backlog }> {
    await this.addEndpoints();
    const erasedEventId = await this.makeHistory();
    await this.failForRecovery();
    await this.killMidAttempt(release);
    this.api = (await release.serve("off")).api;
    await this.queue();
    const recovery = await this.transcript.post(this.api, `/v1/webhooks/${this.ids.recovering}/recover`, {
      since: this.since,
    });
    assert.deepEqual(recovery.counts, { ...recovery.counts, failed: 1, missed: 1, pending: 1, unavailable: 1 });
    const types = ["order.placed", "ordered", "paused", "dead", "deleted"];
    const backlog = {
      secrets: this.secrets,
      pausedEndpointId: this.ids.paused,
      recoveryId: recovery.id,
      disabledEndpointId: this.ids.dying,
      newEvents: [...types.map((type) => this.event(type)), { ...this.event("order.placed"), data: { total: 500 } }],
      erased: { eventId: erasedEventId, echoed: ECHOED },
    };
    return { api: this.api, backlog };
  }

  private async addEndpoints(): Promise<void> {
    const orders = await this.transcript.post(this.api, "/v1/webhooks", {
      tenant: "acme",
      url: `${this.receiver.url.replace("//", "//shop:throw-away@")}/orders?token=throw-away`,
      eventTypes: ["order.*"],
      headers: { "X-Token": "throw-away" },
      externalId: "orders",
      description: "Bestellungen für 日本",
    });
    const overlap = { overlapSeconds: DAY_SECONDS };
    const rotated = await this.transcript.post(this.api, `/v1/webhooks/${orders.id}/rotate-secret`, overlap);
    this.secrets["/orders"] = [orders.secret, rotated.secret];

    const onceMore = (seconds: number) => ({ retryPolicy: { delaysSeconds: [seconds] } });
    const settings = {
      [ALERTS_PATH.slice(1)]: { tenant: "_system", eventTypes: ["endpoint.*"] },
      filtered: { eventTypes: ["order.*"], filter: { total: { $gte: 100 } }, payloadFormat: "raw" },
      ordered: { ordered: true, timeoutSeconds: 30, payloadFormat: "cloudevents", ...onceMore(1) },
      paced: { rateLimitPerSecond: 5, maxConcurrency: 2, payloadFormat: "slack", retryPolicy: "quick" },
      flaky: onceMore(1),
      busy: onceMore(1),
      echo: NO_RETRIES,
      recovering: NO_RETRIES,
      dead: { autoDisableAfter: 1, ...NO_RETRIES },
      dying: { autoDisableAfter: 1, ...NO_RETRIES },
      paused: {},
      deleted: {},
    };
    for (const [name, fields] of Object.entries(settings)) await this.add(name, fields);
    await this.add("sandbox", { tenant: "globex" }, this.inTest);
  }

  /** Returns the event whose payload was echoed and erased. */
  private async makeHistory(): Promise<string> {
    const described = { description: "An order", firesWhen: "At checkout", example: { total: 10 } };
    await bodyOf(200, this.api("PUT", "/v1/event-types/order.placed", described));
    await this.transcript.post(this.api, "/v1/events", { ...this.event("order.placed"), reference: "order-1001" });
    await publishOne(this.api, { type: "unheard", data: null });
    await publishOne(this.api, { ...this.event("sandbox"), tenant: "globex" }, this.inTest);
    await this.reach(await this.publish("flaky"), "succeeded", 2);
    await bodyOf(202, this.api("POST", `/v1/webhooks/${this.ids.flaky}/recover`, { since: this.since }));
    const { id } = await publishOne(this.api, { ...this.event("echo"), data: { note: ECHOED } });
    const refused = await this.reach(id, "failed", 1);
    await bodyOf(202, this.api("POST", `/v1/webhook-deliveries/${refused.id}/replay`));
    assert.ok((await this.reach(id, "failed", 1)).responsePreview?.includes(ECHOED));
    await this.erase(id);
    return id;
  }

  /** Leaves an event of each kind that a recovery counts. */
  private async failForRecovery(): Promise<void> {
    const { recovering } = this.ids;
    await this.reach(await this.publish("recovering"), "failed", 1);
    await this.erase((await this.reach(await this.publish("recovering"), "failed", 1)).eventId);
    await changeEndpoint(this.api, recovering, { status: "disabled" });
    await this.publish("recovering");
    await changeEndpoint(this.api, recovering, { status: "enabled", retryPolicy: { delaysSeconds: [DAY_SECONDS] } });
    await this.reach(await this.publish("recovering"), "pending", 1);
  }

  /** Alerts are raised every five seconds. All this happens between two rounds, so the second alert stays owed. */
  private async killMidAttempt(release: Release): Promise<void> {
    const arrivals = (path: string) => this.receiver.requests.filter((request) => request.path === path).length;
    await this.publish("dead");
    await until("an alert", async () => arrivals(ALERTS_PATH) === 1);
    for (const type of ["ordered", "ordered", "dying"]) await this.publish(type);
    await this.reach(await this.publish("busy"), "pending", 1);
    const dying = () => bodyOf(200, this.api("GET", `/v1/webhooks/${this.ids.dying}`));
    await until("an auto-disable", async () => (await dying()).disabledReason === "auto");
    await until("an attempt in flight", async () => arrivals("/ordered") === 2);
    await release.stop("SIGKILL");
    assert.deepEqual([ALERTS_PATH, "/busy"].map(arrivals), [1, 1], "The machine was too slow. Run it again.");
  }

  private async queue(): Promise<void> {
    const { api, ids, transcript } = this;
    await transcript.post(api, "/v1/events", `{"tenant":"acme","type":"order.paid","data":${AWKWARD_DATA}}`);
    const events = ["ordered", "paced", "paced", "paused", "deleted"].map((type) => this.event(type));
    await transcript.post(api, "/v1/events/batch", { events });
    await publishOne(api, { ...this.event("sandbox"), tenant: "globex" }, this.inTest);
    const unwanted = await this.reach(await this.publish("paused"), "pending", 0);
    await transcript.post(api, `/v1/webhook-deliveries/${unwanted.id}/cancel`);
    await changeEndpoint(api, ids.paused, { status: "disabled" });
    await bodyOf(204, api("DELETE", `/v1/webhooks/${ids.deleted}`));
    await this.erase(await this.publish("paced"));
    const [arrived] = (await bodyOf(200, api("GET", "/v1/events?type=flaky"))).data;
    await transcript.post(api, `/v1/events/${arrived.id}/resend`, { webhookId: ids.flaky });
  }

  private async add(name: string, fields: object, options?: CallOptions): Promise<void> {
    const usual = { tenant: "acme", url: `${this.receiver.url}/${name}`, eventTypes: [name] };
    const { id, secret } = await addEndpoint(this.api, { ...usual, ...fields }, options);
    this.ids[name] = id;
    this.secrets[`/${name}`] = [secret];
  }

  private event(type: string): object {
    return { tenant: "acme", type, data: { total: ++this.published } };
  }

  private async publish(type: string): Promise<string> {
    return (await publishOne(this.api, this.event(type))).id;
  }

  private async erase(eventId: string): Promise<void> {
    await bodyOf(204, this.api("DELETE", `/v1/events/${eventId}/payload`));
  }

  /** Waits for an event's latest delivery to reach a state. */
  private async reach(eventId: string, status: Delivery["status"], attempts: number): Promise<Delivery> {
    const read = async (): Promise<Delivery> =>
      (await bodyOf(200, this.api("GET", `/v1/webhook-deliveries?eventId=${eventId}`))).data[0];
    await until(`a delivery to be ${status}`, async () => {
      const delivery = await read();
      return delivery.status === status && delivery.attemptCount === attempts;
    });
    return read();
  }
}
