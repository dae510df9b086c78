import { randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openHeaders } from "@/lib/services/endpoints/target";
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
    expect((await asTenant({ url: "https://first.test/in/", headers: endpoint.headers })).status).toBe(200);
    expect(await stored()).toEqual({ "X-Token": "opensesame" });

    const url = "https://second.test/in";
    for (const headers of [undefined, endpoint.headers, { "X-New": "1", ...endpoint.headers }]) {
      expectRefusal(await asTenant({ url, headers }), 400, "invalid_request", "headers.X-Token", "another host");
    }
    expect((await asTenant({ url, headers: { "X-Token": "their own" } })).body.url).toBe(url);
    expect(await stored()).toEqual({ "X-Token": "their own" });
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
