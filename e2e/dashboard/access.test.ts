import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { type Receiver, startReceiver } from "@/e2e/support/receiver";
import { cookieOf, PASSWORD, portalCookieOf } from "@/e2e/support/sign-in";
import { type Environment, roleSchema, SYSTEM_TENANT } from "@/lib/schemas/actor";
import type { Reply } from "@/lib/schemas/dashboard";
import { addUser } from "@/lib/services/users/add";
import { findDoors } from "./doors";
import { type Caller, ENTRANCES, RULES } from "./rules";
import { createWorld, type World } from "./world";

// Next's part is to hand over the request's headers. Sessions, services and the database are the real ones.
const request = vi.hoisted(() => ({ cookie: "", app: undefined as unknown as Instance }));
vi.mock("next/headers", () => ({ headers: async () => new Headers({ cookie: request.cookie }) }));
vi.mock("@/lib/runtime/next-host", async (original) => ({
  ...(await original<object>()),
  sharedRuntime: async () => request.app.runtime,
}));

const doors = await findDoors();
const CALLERS: Caller[] = ["support", "portal", "operator", "admin"];
const staffCookies = new Map<Caller, string>();
let app: Instance;
let receiver: Receiver;
let own: World;
let strangers: Record<"tenant" | "environment" | "system", World>;

const worlds: World[] = [];

async function addWorld(place?: Parameters<typeof createWorld>[2]): Promise<World> {
  const world = await createWorld(app, receiver.url, place);
  worlds.push(world);
  return world;
}

beforeAll(async () => {
  app = request.app = await startInstance();
  // It echoes the request, as careless receivers do.
  receiver = await startReceiver(({ path, headers }, response) => {
    response.writeHead(500).end(JSON.stringify({ path, headers }));
  });
  for (const role of roleSchema.options) {
    const { email } = await addUser(app.context(), { email: `${role}@example.com`, role, password: PASSWORD });
    staffCookies.set(role, await cookieOf(app, email));
  }
  own = await addWorld();
  strangers = {
    tenant: await addWorld(),
    environment: await addWorld({ tenant: own.tenant, environment: "test" }),
    system: await addWorld({ tenant: SYSTEM_TENANT }),
  };
});
afterAll(() => Promise.all([app.close(), receiver.close()]));

async function knock(
  name: string,
  caller: Caller | null,
  input: Record<string, unknown>,
  { tenant = own.tenant, env = "live" as Environment } = {},
): Promise<Reply<unknown> | undefined> {
  request.cookie =
    caller === "portal" ? await portalCookieOf(app, tenant) : ((caller && staffCookies.get(caller)) ?? "");
  return doors.get(name)?.(input, env);
}

/** Everything of a world that a door could change. */
async function stateOf({ endpoint, event, pending, recovery, key }: World): Promise<unknown> {
  const { db } = app.runtime;
  return [
    await db.endpoint.findUnique({ where: { id: endpoint } }),
    await db.event.findUnique({ where: { id: event } }),
    await db.queuedDelivery.findMany({ where: { eventId: event }, orderBy: { id: "asc" } }),
    await db.operation.findMany({ where: { OR: [{ id: recovery }, { endpointId: endpoint }] } }),
    await db.apiKey.findUnique({ where: { id: key } }),
    await db.auditEntry.count({ where: { targetId: { in: [endpoint, event, pending, recovery, key] } } }),
  ];
}

/** What a reply tells of a world, beyond what the request itself said. */
function leaks(
  reply: unknown,
  input: unknown,
  { mark, endpoint, event, failed, pending, key, secrets }: World,
): string[] {
  const known = [mark, endpoint, event, failed, pending, key].filter((text) => !JSON.stringify(input).includes(text));
  return [...known, ...secrets].filter((text) => JSON.stringify(reply).includes(text));
}

test("every server action and data route has a rule", () => {
  const ruled = [...Object.keys(RULES), ...ENTRANCES.map((name) => `action ${name}`)];
  expect([...doors.keys()].sort()).toEqual(ruled.sort());
});

describe.each(Object.entries(RULES))("%s", (name, [allowed, inputFor]) => {
  const changes = name.startsWith("action");

  test("refuses whoever is signed out or has too low a role", async () => {
    const before = await stateOf(own);
    expect(await knock(name, null, inputFor(own))).toMatchObject({ error: { code: "unauthorized" } });
    for (const caller of CALLERS.filter((caller) => !allowed.includes(caller))) {
      expect(await knock(name, caller, inputFor(own)), caller).toMatchObject({ error: { code: "insufficient_scope" } });
    }
    expect(await stateOf(own)).toEqual(before);
  });

  test.each(allowed.filter((caller, place) => place === 0 || caller === "portal"))("serves %s", async (caller) => {
    const world = changes ? await addWorld() : own;
    const reply = await knock(name, caller, inputFor(world), { tenant: world.tenant });
    expect(reply).toSatisfy((answer) => "data" in answer, JSON.stringify(reply));
    if (caller === "support")
      expect(world.secrets.filter((secret) => JSON.stringify(reply).includes(secret))).toEqual([]);
  });

  test.each([
    ["portal", "tenant", "live"],
    ["portal", "environment", "test"],
    ["operator", "system", "live"],
  ] as const)("keeps %s from another %s", async (caller, border, env) => {
    const stranger = strangers[border];
    const hidden = caller === "portal" ? worlds.filter((world) => world !== own) : [stranger];
    const before = await stateOf(stranger);
    for (const input of [inputFor(stranger), ...(changes ? [] : [inputFor(own), {}])]) {
      const reply = await knock(name, caller, input, { env });
      expect(hidden.flatMap((world) => leaks(reply, input, world))).toEqual([]);
      expect(reply).not.toMatchObject({ error: { code: "internal_error" } });
    }
    expect(await stateOf(stranger)).toEqual(before);
  });
});

test("the check for leaks sees what a caller may see", async () => {
  const { tenant } = strangers;
  const reply = await knock("read deliveries", "support", { tenant: tenant.tenant });
  expect(leaks(reply, {}, tenant)).toEqual(expect.arrayContaining([tenant.mark, tenant.endpoint]));
});

test("the environment in the URL is the one that a user works in", async () => {
  const input = { id: strangers.environment.endpoint };
  expect(await knock("read endpoint", "admin", input, { env: "test" })).toMatchObject({ data: input });
  expect(await knock("read endpoint", "admin", input)).toMatchObject({ error: { code: "webhook_not_found" } });
});

test("support may pause an endpoint, but change nothing else along with it", async () => {
  const { endpoint: id } = await addWorld();
  const change = (changes: object) => knock("action updateEndpointAction", "support", { id, changes });
  expect(await change({ status: "disabled" })).toMatchObject({ data: { status: "disabled" } });
  expect(await change({ status: "enabled", url: receiver.url })).toMatchObject({
    error: { code: "insufficient_scope" },
  });
});

test("a tenant cannot save a URL in a network that only the sender may use", async () => {
  const blocked = { error: { code: "destination_blocked" } };
  const url = `${receiver.url}/elsewhere`;
  expect(await knock("action createEndpointAction", "portal", { url })).toMatchObject(blocked);
  expect(await knock("action createEndpointAction", "portal", { url, allowHttp: true })).toHaveProperty("error");
  expect(await knock("action updateEndpointAction", "portal", { id: own.endpoint, changes: { url } })).toMatchObject(
    blocked,
  );
  expect(await knock("action createEndpointAction", "operator", { url })).toMatchObject({ data: { url } });
});

test("a tenant's charts and counts hold nothing of other tenants", async () => {
  const { tenant } = await addWorld();
  expect(await knock("read overview", "portal", {}, { tenant })).toMatchObject({
    data: { series: { total: { failed: 2 } }, backlog: { count: 1 }, workers: null, failures: [{ count: 2 }] },
  });
  for (const input of [{ webhookId: own.endpoint }, { tenant: own.tenant }]) {
    const reply = JSON.stringify(await knock("read series", "portal", input, { tenant }));
    expect(reply).not.toMatch(/"failed":[1-9]/);
  }
});

test.each(["endpoint", "event", "failed", "tenant"] as const)("search does not find another's %s", async (field) => {
  for (const stranger of Object.values(strangers).filter((world) => world[field] !== own[field])) {
    expect(await knock("read search", "portal", { text: stranger[field] })).toEqual({ data: [] });
  }
  expect(await knock("read search", "portal", { text: own[field] })).not.toEqual({ data: [] });
});

test("text that PostgreSQL cannot store, and input of the wrong kind, are never a fault", async () => {
  const world = await addWorld();
  const faults = [];
  for (const [name, [, inputFor]] of Object.entries(RULES)) {
    for (const field of Object.keys(inputFor(world))) {
      for (const value of ["a\0b", { not: "" }]) {
        const reply = await knock(name, "admin", { ...inputFor(world), [field]: value });
        if (!reply || ("error" in reply && reply.error.code === "internal_error")) faults.push([name, field, value]);
      }
    }
  }
  expect(faults).toEqual([]);
});

test("a tenant is not told the names of the sender's staff or machines", async () => {
  const world = await addWorld();
  const disabled = await knock("action updateEndpointAction", "operator", {
    id: world.endpoint,
    changes: { status: "disabled" },
  });
  expect(disabled).toHaveProperty("data");
  const telling = [];
  for (const [name, [, inputFor]] of Object.entries(RULES).filter(([name]) => !name.startsWith("action"))) {
    const reply = JSON.stringify(await knock(name, "portal", inputFor(world), { tenant: world.tenant }));
    if (reply.includes("operator@example.com") || reply.includes(`:${process.pid}"`)) telling.push(name);
  }
  expect(telling).toEqual([]);
});
