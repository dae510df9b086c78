import { expect, test } from "vitest";
import { addEndpoint, publishOne } from "../support/calls";
import { forThisTest } from "../support/for-test";
import { startReceiver } from "../support/receiver";
import { eventually, gate } from "../support/sending";
import { startStage } from "../support/stage";

const LARGEST = 1_000_000;
const ofSize = (bytes: number) => "x".repeat(bytes);

/** Endpoints that have just succeeded, and whose receiver now holds every request until it is told to answer. */
async function hangingCrowd(count: number, tenantOf: (i: number) => string, bytes: number) {
  const stage = await startStage({ dispatch: true });
  const hang = gate();
  const receiver = await forThisTest(
    startReceiver((...call) => (call[0].body.length < 1_000 ? 200 : hang.handler(...call))),
  );
  const tenants = Array.from({ length: count }, (_, i) => tenantOf(i));
  for (const tenant of tenants) await addEndpoint(stage.api, { url: receiver.url, tenant, timeoutSeconds: 30 });
  const other = await stage.customer(200, { tenant: "other" });
  const succeeded = (total: number) =>
    eventually(async () => expect(await stage.runtime.db.finishedDelivery.count()).toBe(total));

  for (const tenant of new Set([...tenants, "other"])) await stage.publish({ tenant });
  await succeeded(count + 1);
  for (const tenant of new Set(tenants)) await stage.publish({ tenant, data: ofSize(bytes) });
  await eventually(() => expect((receiver.requests.length - count) * bytes).toBeGreaterThan(30 * LARGEST));

  async function expectOtherToGet(size: number) {
    const { id } = await publishOne(stage.api, { tenant: "other", type: "a", data: ofSize(size) });
    await eventually(() => expect(other.received()).toContain(id), 15_000);
  }
  /** The receiver answers none of them until it has them all. */
  async function expectOtherToGetAtOnce(events: number, size: number) {
    const reply = gate();
    const before = other.requests.length;
    other.answer = reply.handler;
    for (let i = 0; i < events; i++) await stage.publish({ tenant: "other", data: ofSize(size) });
    await eventually(() => expect(other.requests).toHaveLength(before + events), 8_000);
    reply.open(200);
  }
  async function finish(others: number) {
    expect(receiver.requests.length - count).toBeLessThan(count);
    hang.open(200);
    await succeeded(2 * count + 1 + others);
  }
  return { expectOtherToGet, expectOtherToGetAtOnce, finish };
}

test.each([
  [60, LARGEST],
  [260, LARGEST / 5],
])("%i endpoints of one tenant that hang on %i bytes hold up no other tenant's delivery", async (count, bytes) => {
  const { expectOtherToGet, expectOtherToGetAtOnce, finish } = await hangingCrowd(count, () => "crowd", bytes);
  await expectOtherToGet(100);
  await expectOtherToGet(LARGEST);
  await expectOtherToGetAtOnce(10, 30_000);
  await finish(12);
});

test("many tenants that hang on the largest payloads hold up no smaller one", async () => {
  const { expectOtherToGet, expectOtherToGetAtOnce, finish } = await hangingCrowd(60, (i) => `tenant-${i}`, LARGEST);
  await expectOtherToGet(100);
  await expectOtherToGet(LARGEST / 10);
  await expectOtherToGetAtOnce(10, 1_000);
  await finish(12);
});
