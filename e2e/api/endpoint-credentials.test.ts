import { randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openHeaders } from "@/lib/services/endpoints/columns";
import { type Instance, startInstance } from "../support/instance";
import { type ReceivedRequest, type Receiver, startReceiver } from "../support/receiver";
import { expectRefusal, newKey } from "../support/scene";

let instance: Instance;
let receiver: Receiver;
beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver()]);
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

async function create(fields: object = {}) {
  const reply = await instance.api("POST", "/v1/webhooks", { url: receiver.url, tenant: randomUUID(), ...fields });
  const path = `/v1/webhooks/${reply.body.id}`;
  return {
    ...reply.body,
    patch: (changes: object) => instance.api("PATCH", path, changes),
    reveal: async () => (await instance.api("GET", `${path}/secret`)).body,
    rotate: (body?: object) => instance.api("POST", `${path}/rotate-secret`, body),
    /** Publishes an event, and returns the request that arrives. */
    async deliver(): Promise<ReceivedRequest | undefined> {
      const event = await instance.api("POST", "/v1/events", { tenant: reply.body.tenant, type: "a", data: 1 });
      await instance.dispatch();
      return receiver.requests.find(({ headers }) => headers["webhook-id"] === event.body.id);
    },
  };
}

function verifies(secret: string, request?: ReceivedRequest): boolean {
  try {
    return Boolean(request && new Webhook(secret).verify(request.body, request.headers));
  } catch {
    return false;
  }
}

describe("credentials in a URL and in headers", () => {
  const withCredentials = () =>
    create({
      url: ` http://u:p%40ss@127.0.0.1:${receiver.port}/h?p=%2Fa#frag `,
      headers: { "X-Token": "opensesame" },
    });
  const SENT = { path: "/h?p=%2Fa", headers: { authorization: `Basic ${btoa("u:p@ss")}`, "x-token": "opensesame" } };

  test("are masked when read, and sent as given", async () => {
    const endpoint = await withCredentials();
    expect(endpoint.url).toBe(`http://u:****@127.0.0.1:${receiver.port}/h?p=****`);
    expect(endpoint.headers).toEqual({ "X-Token": "****" });
    expect(await endpoint.deliver()).toMatchObject(SENT);
    expect(await endpoint.reveal()).toEqual({
      secret: endpoint.secret,
      url: `http://u:p%40ss@127.0.0.1:${receiver.port}/h?p=%2Fa`,
    });
  });

  test("survive an edit of the description, and being sent back masked", async () => {
    const endpoint = await withCredentials();
    expect((await endpoint.patch({ description: "One" })).status).toBe(200);
    expect((await endpoint.patch({ description: "Two", url: endpoint.url, headers: endpoint.headers })).status).toBe(
      200,
    );
    const request = await endpoint.deliver();
    expect(request).toMatchObject(SENT);
    expect(verifies(endpoint.secret, request)).toBe(true);
  });

  test("follow a change of path, but not of host", async () => {
    const endpoint = await withCredentials();
    const elsewhere = await endpoint.patch({ url: endpoint.url.replace("127.0.0.1", "other.test") });
    expectRefusal(elsewhere, 400, "invalid_request", "url has a masked part");
    await endpoint.patch({ url: endpoint.url.replace("/h?", "/moved/?v=2&") });
    expect(await endpoint.deliver()).toMatchObject({ ...SENT, path: "/moved/?v=2&p=%2Fa" });
  });

  test("header values follow an endpoint to another host for staff, but a tenant must give them again", async () => {
    const endpoint = await withCredentials();
    const { api } = await newKey(instance, { tenant: endpoint.tenant });
    const asTenant = (changes: object) => api("PATCH", `/v1/webhooks/${endpoint.id}`, changes);
    const stored = async () =>
      openHeaders(
        instance.runtime.cipher,
        await instance.runtime.db.endpoint.findUniqueOrThrow({ where: { id: endpoint.id } }),
      );
    expect((await endpoint.patch({ url: "https://first.test/in" })).status).toBe(200);
    expect(await stored()).toEqual({ "X-Token": "opensesame" });

    const url = "https://second.test/in";
    for (const headers of [undefined, endpoint.headers, { "X-New": "1", ...endpoint.headers }]) {
      expectRefusal(await asTenant({ url, headers }), 400, "invalid_request", "headers.X-Token", "another URL");
    }
    expect((await asTenant({ url, headers: { "X-Token": "their own" } })).body.url).toBe(url);
    expect(await stored()).toEqual({ "X-Token": "their own" });
    expectRefusal(await asTenant({ url: "https://third.test/in" }), 400, "invalid_request", "headers.X-Token");
    expect((await asTenant({ url: "https://third.test/in", headers: {} })).status).toBe(200);
    expect((await asTenant({ url })).status).toBe(200);
  });

  test("headers replaces the whole map, within the limit", async () => {
    const endpoint = await create({ headers: { "X-Kept": "k".repeat(5000), "X-Dropped": "2" } });
    const tooLarge = await endpoint.patch({ headers: { "X-Kept": "****", "X-New": "n".repeat(5000) } });
    expectRefusal(tooLarge, 400, "invalid_request", "8 KiB");
    await endpoint.patch({ headers: { "x-kept": "****", "X-New": "café" } });
    const request = await endpoint.deliver();
    expect(request?.headers).toMatchObject({ "x-kept": "k".repeat(5000), "x-new": "café" });
    expect(request?.headers).not.toHaveProperty("x-dropped");
  });
});

describe("a tenant's change of URL", () => {
  const HERE = "https://shared.test/team/a";
  const ELSEWHERE = "https://shared.test/team/b";

  /** An endpoint in `test`, where a tenant may also choose plain HTTP. Nothing is sent to it. */
  async function madeBy(maker: "staff" | "tenant", fields: object) {
    const tenant = randomUUID();
    const environment = "test";
    const keys = {
      staff: await newKey(instance, { environment }),
      tenant: await newKey(instance, { environment, tenant }),
    };
    const { id, url } = (await keys[maker].api("POST", "/v1/webhooks", { url: HERE, tenant, ...fields })).body;
    return {
      url,
      asStaff: (changes: object) => keys.staff.api("PATCH", `/v1/webhooks/${id}`, changes),
      asTenant: (changes: object) => keys.tenant.api("PATCH", `/v1/webhooks/${id}`, changes),
      urlShownTo: async (who: typeof maker) => (await keys[who].api("GET", `/v1/webhooks/${id}/secret`)).body.url,
      headers: async () =>
        openHeaders(instance.runtime.cipher, await instance.runtime.db.endpoint.findUniqueOrThrow({ where: { id } })),
    };
  }

  test.each([
    ["path", ELSEWHERE],
    ["query", `${HERE}?forward=me`],
    ["scheme", HERE.replace("https", "http")],
    ["port", HERE.replace(".test", ".test:8443")],
    ["user name", HERE.replace("//", "//me@")],
  ])("to another %s takes no header value of the staff's", async (_part, url) => {
    const endpoint = await madeBy("staff", { headers: { "X-Token": "opensesame" } });
    for (const headers of [undefined, { "X-Token": "****" }, { "x-token": "****" }, { "X-Renamed": "****" }]) {
      expectRefusal(await endpoint.asTenant({ url, headers }), 400, "invalid_request", "headers.");
    }
    expect(await endpoint.urlShownTo("staff")).toBe(HERE);
    expect((await endpoint.asTenant({ url, headers: { "X-Token": "mine" } })).status).toBe(200);
    expect(await endpoint.headers()).toEqual({ "X-Token": "mine" });
  });

  test("keeps the values that the tenant entered, until staff replace them", async () => {
    const endpoint = await madeBy("tenant", { url: `${HERE}?key=mine`, headers: { "X-Mine": "1" } });
    await endpoint.asTenant({ headers: { "X-Mine": "****", "X-Later": "2" } });
    await endpoint.asStaff({ url: `${HERE}/?key=****`, headers: { "x-mine": "****", "X-Later": "****" } });
    expect((await endpoint.asTenant({ url: `${ELSEWHERE}?key=****` })).status).toBe(200);
    expect(await endpoint.urlShownTo("tenant")).toBe(`${ELSEWHERE}?key=mine`);
    expect(await endpoint.headers()).toEqual({ "x-mine": "1", "X-Later": "2" });

    await endpoint.asStaff({ headers: { "X-Mine": "****", "X-Later": "opensesame" } });
    expectRefusal(await endpoint.asTenant({ url: HERE }), 400, "invalid_request", "headers.X-Later");
    await endpoint.asStaff({ url: `${ELSEWHERE}?key=****&pass=opensesame`, headers: {} });
    expectRefusal(await endpoint.asTenant({ url: `${HERE}?pass=****` }), 400, "invalid_request", "url has");
  });

  test("is refused still after the tenant has sent the staff's masks back", async () => {
    const endpoint = await madeBy("staff", { url: `${HERE}?key=abc`, headers: { "X-Token": "opensesame" } });
    const edit = { url: endpoint.url, headers: { "x-token": "****", "X-Mine": "1" }, description: "Ours" };
    expect((await endpoint.asTenant(edit)).status).toBe(200);
    expectRefusal(await endpoint.asTenant({ url: ELSEWHERE }), 400, "invalid_request", "headers.x-token");
    expect(await endpoint.urlShownTo("tenant")).toBe(endpoint.url);
  });

  test("is not recorded when the tenant edits something else", async () => {
    const { id, tenant } = await create({ url: HERE });
    await (await newKey(instance, { tenant })).api("PATCH", `/v1/webhooks/${id}`, { url: HERE, description: "Ours" });
    const { body } = await instance.api("GET", `/v1/audit-log?webhookId=${id}&limit=1`);
    expect(body.data[0].details.changed).toEqual(["description"]);
  });

  test("keeps a value that the tenant has entered again, as it was", async () => {
    const endpoint = await madeBy("staff", { headers: { "X-Token": "shared" } });
    await endpoint.asTenant({ headers: { "X-Token": "shared" } });
    expect((await endpoint.asTenant({ url: ELSEWHERE })).status).toBe(200);
  });

  test.each(["https://u:opensesame@shared.test/team/a", `${HERE}?key=opensesame`, `${HERE}/9zQ7xK24vB8nM1wE5`])(
    "takes nothing private from the staff's %s, which the tenant cannot reveal either",
    async (url) => {
      const endpoint = await madeBy("staff", { url });
      const moved = await endpoint.asTenant({ url: endpoint.url.replace("/team/a", "/team/b") });
      expectRefusal(moved, 400, "invalid_request", "url has", "whole URL");
      expect([await endpoint.urlShownTo("tenant"), await endpoint.urlShownTo("staff")]).toEqual([endpoint.url, url]);
      expect((await endpoint.asTenant({ url: `${ELSEWHERE}?key=mine` })).status).toBe(200);
      expect(await endpoint.urlShownTo("tenant")).toBe(`${ELSEWHERE}?key=mine`);
    },
  );
});

describe("rotating the secret", () => {
  test("each old secret signs until its own overlap ends, and 0 ends them all", async () => {
    const endpoint = await create();
    const secrets = [endpoint.secret];
    const signing = async () => {
      const request = await endpoint.deliver();
      return secrets.map((secret) => verifies(secret, request));
    };
    secrets.push((await endpoint.rotate()).body.secret);
    expect(await signing()).toEqual([true, true]);
    secrets.push((await endpoint.rotate({ overlapSeconds: 1 })).body.secret);
    await expect.poll(signing, { interval: 400 }).toEqual([true, false, true]);
    secrets.push((await endpoint.rotate({ overlapSeconds: 0 })).body.secret);
    expect(await signing()).toEqual([false, false, false, true]);
    expect((await endpoint.reveal()).secret).toBe(secrets[3]);
  });

  test("only so many old secrets may overlap", async () => {
    const endpoint = await create();
    for (let count = 0; count < 20; count++) expect((await endpoint.rotate()).status).toBe(200);
    expectRefusal(await endpoint.rotate(), 400, "invalid_request", "overlapSeconds 0");
    expect((await endpoint.rotate({ overlapSeconds: 0 })).status).toBe(200);
  });
});
