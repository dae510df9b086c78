import { vi } from "vitest";
import type { CallApi } from "./api";
import { addEndpoint, publishAll } from "./calls";
import { forThisTest } from "./for-test";
import { type Instance, type InstanceOptions, startInstance } from "./instance";
import { type Receiver, type ReceiverHandler, startReceiver } from "./receiver";

/** An instance that closes with the test. */
export function instanceForTest(options?: InstanceOptions): Promise<Instance> {
  return forThisTest(startInstance(options));
}

/** A receiver that closes with the test, and an endpoint for it. */
export async function subscribe(
  api: CallApi,
  handler?: ReceiverHandler,
  fields: object = {},
): Promise<Receiver & { id: string; secret: string }> {
  const receiver = await forThisTest(startReceiver(handler));
  const { id, secret } = await addEndpoint(api, { url: receiver.url, ...fields });
  return { ...receiver, id, secret };
}

/** Publishes events whose data is `{n}`, counting from `first`, in one batch. Returns their ids. */
export async function publishNumbered(api: CallApi, count: number, first = 0, type = "order.paid"): Promise<string[]> {
  const events = Array.from({ length: count }, (_, i) => ({ type, data: { n: first + i } }));
  return (await publishAll(api, events)).map(({ id }) => id);
}

export function numbersReceived({ requests }: Pick<Receiver, "requests">): number[] {
  return requests.map((request) => JSON.parse(request.body.toString()).data.n);
}

/** Up to a hundred deliveries, oldest first. */
export async function deliveries(api: CallApi, query = "") {
  return (await api("GET", `/v1/webhook-deliveries?limit=100&${query}`)).body.data.reverse();
}

export async function statuses(api: CallApi, query = ""): Promise<string[]> {
  return (await deliveries(api, query)).map((delivery: { status: string }) => delivery.status);
}

export function eventually(check: () => unknown, timeout = 45_000): Promise<unknown> {
  return vi.waitFor(check, { timeout, interval: 50 });
}

/** Lets every waiting retry's time come, and dispatches. */
export async function dispatchRetries(instance: Instance): ReturnType<Instance["dispatch"]> {
  await instance.runtime.pool.query("UPDATE queued_delivery SET due_at = now() - interval '1 s'");
  return instance.dispatch();
}

/** A receiver's handler that holds every request until it is told what to answer. */
export function gate(): { handler: ReceiverHandler; open(status: number): void } {
  let open: (status: number) => void = () => {};
  const answer = new Promise<number>((resolve) => {
    open = resolve;
  });
  return { handler: () => answer, open };
}
