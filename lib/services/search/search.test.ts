import { afterAll, beforeAll, expect, test } from "vitest";
import { addEndpoint, portalOf, publishMany, SUPPORT } from "@/e2e/support/history";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { withoutSecrets } from "@/lib/domain/search-text";
import { search } from "./search";

const URL_WITH_SECRETS = "https://shop:p%40ss@Acme.test/hooks/a8F3kq09ZxT71bLm42Qe?token=abc123";

let hookwell: Instance;
const id = {
  secret: "",
  orders: "",
  ordersV2: "",
  globex: "",
  system: "",
  inTest: "",
  event: "",
  finished: "",
  queued: "",
};

beforeAll(async () => {
  hookwell = await startInstance();
  const add = async (fields: object, key?: string) => (await addEndpoint(hookwell, fields, key)).id;
  const deliveryOf = async (eventId?: string) =>
    (await hookwell.api("GET", `/v1/webhook-deliveries?eventId=${eventId}`)).body.data[0].id;
  id.secret = await add({ tenant: "acme", url: URL_WITH_SECRETS });
  id.orders = await add({ tenant: "acme", url: "https://acme.test/orders/", externalId: "crm-7" });
  id.ordersV2 = await add({ tenant: "acme", url: "https://acme.test/orders/v2", externalId: "crm-77" });
  id.globex = await add({ tenant: "globex", url: "https://in.test/g", description: "Warehouse" });
  id.system = await add({ tenant: "_system", url: "https://chat.test/alerts" });
  const { key } = (
    await hookwell.api("POST", "/v1/api-keys", { name: "t", environment: "test", scopes: ["endpoints:write"] })
  ).body;
  id.inTest = await add({ tenant: "acme", url: "https://staging.test/in" }, key);

  id.event = (await publishMany(hookwell, { tenant: "acme", reference: "order #1042" }))[0]?.id ?? "";
  await hookwell.dispatch();
  id.finished = await deliveryOf(id.event);
  id.queued = await deliveryOf((await publishMany(hookwell, { tenant: "acme" }))[0]?.id);
  await publishMany(hookwell, { tenant: "no-endpoints" });
});
afterAll(() => hookwell.close());

async function found(text: string, actor = SUPPORT): Promise<string[]> {
  return (await search(hookwell.context(actor), { text })).map((hit) => hit.id);
}

test("any id is found, also inside a log line or a link", async () => {
  for (const wanted of [id.orders, id.event, id.finished, id.queued]) {
    expect(await found(` ${wanted}\n`)).toEqual([wanted]);
    expect(await found(`level=error id="${wanted}" retrying`)).toEqual([wanted]);
  }
  expect(await found(`http://localhost:3000/events/${id.event}?env=live`)).toEqual([id.event]);
});

test("a recovery's id leads to its endpoint", async () => {
  const recovery = await hookwell.api("POST", `/v1/webhooks/${id.globex}/recover`, { since: "2020-01-01" });
  expect(await found(recovery.body.id)).toEqual([id.globex]);
  expect(await found(recovery.body.id, portalOf("acme"))).toEqual([]);
});

test("a URL is found as pasted, with or without its secrets, and the secrets alone find nothing", async () => {
  expect(await found(URL_WITH_SECRETS)).toEqual([id.secret]);
  expect(await found(withoutSecrets(URL_WITH_SECRETS))).toEqual([id.secret]);
  expect(await found("http://acme.test/hooks/a8F3kq09ZxT71bLm42Qe#top")).toEqual([id.secret]);
  expect(withoutSecrets(URL_WITH_SECRETS)).not.toMatch(/p%40ss|abc123|a8F3/);
  for (const secret of ["p%40ss", "abc123", "a8F3kq09"]) expect(await found(secret)).toEqual([]);
});

test("a whole match comes before a longer one that is newer, and a wrong path falls back on its host", async () => {
  expect(await found("https://acme.test/orders")).toEqual([id.orders, id.ordersV2]);
  expect(await found("crm-7")).toEqual([id.orders, id.ordersV2]);
  expect(await found("https://in.test/moved")).toEqual([id.globex]);
});

test("a tenant leads to its only endpoint, or else to the list of them", async () => {
  expect(await found("globex")).toEqual([id.globex, "globex"]);
  expect((await found("acme"))[0]).toBe("acme");
  expect(await found("no-endpoints")).toEqual(["no-endpoints"]);
});

test("a reference and a description are found, and wildcards are plain text", async () => {
  expect(await found("order #1042")).toEqual([id.event]);
  expect(await found("warehouse")).toEqual([id.globex]);
  for (const text of ["%", "a_me", "\\", "'", "", "wh_0000000000000000000000"]) expect(await found(text)).toEqual([]);
  await expect(found("\ud800")).rejects.toMatchObject({ code: "invalid_request" });
});

test("a user is shown the other environment, and a tenant is not", async () => {
  expect(await search(hookwell.context(SUPPORT), { text: id.inTest })).toMatchObject([{ environment: "test" }]);
  expect(await found(id.inTest, portalOf("acme"))).toEqual([]);
});

test("a tenant finds nothing of another's, and only an admin finds the system tenant", async () => {
  for (const text of [id.orders, id.event, id.finished, id.queued, "acme", "order #1042", "crm-7", URL_WITH_SECRETS]) {
    expect(await found(text, portalOf("acme")), text).not.toEqual([]);
    expect(await found(text, portalOf("globex")), text).toEqual([]);
  }
  for (const text of [id.system, "_system", "chat.test"]) {
    expect(await found(text, {})).toContain(id.system);
    expect(await found(text)).toEqual([]);
  }
});
