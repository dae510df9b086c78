import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { seedHistory } from "../support/seeded-history";
import { refusal, type Stage, startStage } from "../support/stage";

async function pageThrough(stage: Stage, path: string): Promise<string[]> {
  const ids: string[] = [];
  let cursor = "";
  do {
    const { body } = await stage.api("GET", path + (cursor && `&cursor=${cursor}`));
    ids.push(...body.data.map((row: { id: string }) => row.id));
    cursor = body.nextCursor;
  } while (cursor);
  return ids;
}

it("gives each of 50 deliveries made in one instant exactly once, paged by 7", async () => {
  const stage = await startStage();
  const { id: endpointId } = await stage.customer(200);
  const at = Date.now();
  const seeded = await seedHistory(
    stage.runtime.db,
    Array.from({ length: 50 }, (_, i) => ({ at, endpointId, status: i % 3 ? "succeeded" : "pending" })),
  );
  seeded.reverse();
  expect(await pageThrough(stage, "/v1/webhook-deliveries?limit=7")).toEqual(seeded.map((row) => row.id));
  expect(await pageThrough(stage, "/v1/events?limit=7")).toEqual(seeded.map((row) => row.eventId));
});

it("neither skips nor repeats a delivery that finishes while the list is read", async () => {
  const stage = await startStage({ dispatch: true });
  const customer = await stage.customer(200, { rateLimitPerSecond: 100 });
  await stage.api("POST", "/v1/events/batch", { events: Array(300).fill({ type: "a", data: 1 }) });
  do {
    const ids = await pageThrough(stage, "/v1/webhook-deliveries?limit=40");
    expect([ids.length, new Set(ids).size]).toEqual([300, 300]);
  } while (customer.requests.length < 300);
});

it("filters by time exactly when neither the database nor the server is on UTC", async () => {
  vi.stubEnv("TZ", "America/St_Johns");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(new Date(0).getTimezoneOffset()).toBe(210);
  const owner = await startStage();
  const { databaseUrl } = owner.runtime.settings;
  await owner.runtime.pool.query(
    `ALTER DATABASE ${new URL(databaseUrl).pathname.slice(1)} SET timezone = 'Pacific/Chatham'`,
  );
  const stage = await startStage({ settings: { databaseUrl } });
  const { id: endpointId } = await stage.customer(200);
  const midnight = Date.parse("2025-03-09T00:00:00Z");
  await seedHistory(
    stage.runtime.db,
    [-1, 0, 1].map((ms) => ({ at: midnight + ms, endpointId, status: "pending" })),
  );

  for (const path of ["/v1/webhook-deliveries", "/v1/events"]) {
    const offsets = async (query: string) =>
      (await stage.api("GET", `${path}?${query}`)).body.data.map(
        (row: { createdAt: string }) => Date.parse(row.createdAt) - midnight,
      );
    expect(await offsets("createdAfter=2025-03-09")).toEqual([1]);
    expect(await offsets("createdBefore=2025-03-09")).toEqual([-1]);
    expect(await offsets("createdAfter=2025-03-09T05:29:59.999%2B05:30")).toEqual([1, 0]);
    expect(await offsets("createdAfter=2025-03-08T23:59:59.999Z&createdBefore=2025-03-08T16:00:00.001-08:00")).toEqual([
      0,
    ]);
    expect(await offsets("createdAfter=2025-03-09T01:00%2B01:00")).toEqual([1]);
    expect(await offsets("createdBefore=2025-03-09T00:00Z")).toEqual([-1]);
    expect(await offsets("createdAfter=0001-01-01&createdBefore=9999-12-31")).toEqual([1, 0, -1]);
    expect(refusal(await stage.api("GET", `${path}?createdAfter=2025-03-09T00:00:00`))).toBe("400 invalid_request");
  }
  expect((await stage.deliveries())[1]?.nextAttemptAt).toBe("2025-03-09T00:00:00.000Z");
});

it("hides the endpoint from a key that may not read endpoints", async () => {
  const stage = await startStage();
  const { id } = await stage.customer(200);
  await stage.publish();
  const key = await stage.key({});
  const get = (path: string) => stage.api("GET", path, undefined, { key });

  const [delivery] = (await get("/v1/webhook-deliveries")).body.data;
  expect(Object.keys(delivery)).not.toContain("webhookId");
  expect((await get(`/v1/webhook-deliveries/${delivery.id}`)).body).toEqual(delivery);
  expect(refusal(await get(`/v1/webhook-deliveries?webhookId=${id}`))).toBe("403 insufficient_scope");
  expect((await stage.api("GET", `/v1/webhooks/${id}/deliveries`)).body.data).toEqual([{ ...delivery, webhookId: id }]);
  expect(refusal(await stage.api("GET", "/v1/webhooks/wh_missing/deliveries"))).toBe("404 webhook_not_found");
});

it("answers any cursor or filter value with a page, or a refusal that names the parameter", async () => {
  const stage = await startStage();
  await stage.customer(200);
  await stage.publish();
  const shared = ["cursor", "limit", "tenant", "createdAfter", "createdBefore"];
  const targets = [
    ...[...shared, "status", "eventId", "eventType", "cause", "responseStatus", "webhookId"].map((name) => [
      "webhook-deliveries",
      name,
    ]),
    ...[...shared, "type", "reference"].map((name) => ["events", name]),
    ["event-types", "cursor"],
  ];
  const values = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.stringMatching(/^(del|evt)_[0-9a-z]{20,23}$/),
    fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
    fc.constantFrom("", "\0", "-1", "1e99", "99999999999", "'; --", "%", "0000-00-00", "2025-02-30"),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...targets), values, async ([list, name = ""], value) => {
      const reply = await stage.api("GET", `/v1/${list}?${new URLSearchParams({ [name]: value })}`);
      if (reply.status === 200) return;
      expect(refusal(reply)).toBe("400 invalid_request");
      expect(reply.body.error.message).toContain(name);
    }),
    { seed: 19, numRuns: 500 },
  );
});
