import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Instance, startInstance } from "../support/instance";
import { expectRefusal, newKey } from "../support/scene";

// These tests only save URLs. Nothing is published or pinged, so no address here is ever connected to.
const addresses = new Map([
  ["localhost", "127.0.0.1"],
  ["public.test", "93.184.216.34"],
  ["fdx.test", "93.184.216.34"],
  ["intranet.test", "10.1.2.3"],
]);

let instance: Instance;
beforeAll(async () => {
  instance = await startInstance({
    settings: { allowNetworks: ["10.0.0.0/8"] },
    async resolve(hostname) {
      const address = addresses.get(hostname);
      if (!address) throw Object.assign(new Error("Not found"), { code: "ENOTFOUND" });
      return [address];
    },
  });
});
afterAll(() => instance.close());

const save = (url: string, fields: object = {}) => instance.api("POST", "/v1/webhooks", { url, ...fields });

test.each(["receiver", "a_b.test", "bücher.test", "fdx.test", "intranet.test"])("%s is a valid host", async (host) => {
  expect(await save(`https://${host}/in`)).toMatchObject({ status: 201, body: { url: `https://${host}/in` } });
});

test.each([
  "127.0.0.1",
  "[::1]",
  "[::ffff:127.0.0.1]",
  "2130706433",
  "0x7f.1",
  "localhost",
  "LOCALHOST",
  "192.168.1.1",
])("%s is refused on create and on change, naming the setting", async (host) => {
  const url = `https://user:hunter2@${host}/in`;
  const { id } = (await save("https://public.test")).body;
  for (const reply of [await save(url), await instance.api("PATCH", `/v1/webhooks/${id}`, { url })]) {
    expectRefusal(reply, 422, "destination_blocked", "HOOKWELL_ALLOW_NETWORKS");
    expect(reply.text).not.toContain("hunter2");
  }
  expect((await instance.api("GET", `/v1/webhooks/${id}`)).body.url).toBe("https://public.test");
});

test("plain HTTP in live needs an allowed network or allowHttp", async () => {
  expectRefusal(await save("http://public.test"), 422, "destination_blocked", "allowHttp");
  expect((await save("http://intranet.test")).status).toBe(201);
  const { id } = (await save("http://public.test", { allowHttp: true })).body;
  expectRefusal(await instance.api("PATCH", `/v1/webhooks/${id}`, { allowHttp: false }), 422, "destination_blocked");
  const { api } = await newKey(instance, { environment: "test" });
  expect((await api("POST", "/v1/webhooks", { url: "http://public.test" })).status).toBe(201);
});

describe("a tenant", () => {
  const asTenant = async (method: string, path: string, body: object) =>
    (await newKey(instance, { tenant: "acme" })).api(method, path, body);
  const isTenants = async (id: string) =>
    (await instance.runtime.db.endpoint.findUniqueOrThrow({ where: { id } })).urlSetByTenant;

  test("gets neither the allowed networks nor allowHttp", async () => {
    for (const body of [{ url: "https://intranet.test" }, { url: "http://public.test", allowHttp: true }]) {
      expectRefusal(await asTenant("POST", "/v1/webhooks", body), 422, "destination_blocked");
    }
  });

  test("may edit around a private URL that staff set, but not the URL", async () => {
    const { id, url } = (await save("https://intranet.test/in?key=abc", { tenant: "acme" })).body;
    const patch = (body: object) => asTenant("PATCH", `/v1/webhooks/${id}`, body);
    expect((await patch({ url, description: "Ours" })).status).toBe(200);
    expectRefusal(await patch({ url: url.replace("/in?", "/other?") }), 422, "destination_blocked");
    expectRefusal(await patch({ url: url.replace("intranet", "public") }), 400, "invalid_request", "masked");
    expectRefusal(await patch({ allowHttp: true }), 403, "insufficient_scope", "allowHttp");
    expect(await isTenants(id)).toBe(false);
    expect((await patch({ url: "https://public.test" })).status).toBe(200);
    expect(await isTenants(id)).toBe(true);
  });

  test("keeps its URL marked as its own until staff name another host", async () => {
    const { id, url } = (await asTenant("POST", "/v1/webhooks", { url: "https://later.test/in?key=abc" })).body;
    const path = `/v1/webhooks/${id}`;
    await asTenant("PATCH", path, { description: "Ours", allowHttp: true });
    await instance.api("PATCH", path, { url, description: "Theirs" });
    expect((await instance.api("PATCH", path, { url: url.replace("/in", "/in/") })).status).toBe(200);
    expect(await isTenants(id)).toBe(true);
    expect((await instance.api("PATCH", path, { url: "https://intranet.test" })).status).toBe(200);
    expect(await isTenants(id)).toBe(false);
  });
});
