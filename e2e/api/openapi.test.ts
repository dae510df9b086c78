import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROUTES } from "@/lib/api/routes";
import type { ApiReply } from "../support/api";
import { type Instance, startInstance } from "../support/instance";
import { type Receiver, startReceiver } from "../support/receiver";
import { ROUTE_CASES } from "../support/route-cases";
import { buildScene } from "../support/scene";

let instance: Instance;
let receiver: Receiver;
let document: ApiReply["body"];
const ajv = new Ajv2020({ strict: false, validateFormats: false });

beforeAll(async () => {
  [instance, receiver] = await Promise.all([startInstance(), startReceiver(() => 500)]);
  document = (await instance.api("GET", "/v1/openapi.json", undefined, { key: null })).body;
});
afterAll(() => Promise.all([instance.close(), receiver.close()]));

function faults(schema: object, value: unknown): unknown {
  const check = ajv.compile({ ...schema, components: document.components });
  return check(value) ? [] : check.errors;
}

function expectDocumented(method: string, path: string, reply: ApiReply): void {
  const response = document.paths[path][method.toLowerCase()].responses[reply.status];
  expect(response, `status ${reply.status}`).toBeDefined();
  if (reply.body?.error?.code) expect(response.description.split(", ")).toContain(reply.body.error.code);
  expect("content" in response).toBe(reply.text !== "");
  if (reply.text === "") return;
  const [type = ""] = reply.headers.get("content-type")?.split(";") ?? [];
  expect(faults(response.content[type].schema, reply.body ?? reply.text)).toEqual([]);
}

test("the document is valid OpenAPI 3.1", async () => {
  expect(document.openapi).toBe("3.1.0");
  expect(await new Validator().validate(document)).toEqual({ valid: true });
});

test("its schemas refuse a missing, a mistyped and an undocumented field", async () => {
  const { secret, ...endpoint } = (await instance.api("POST", "/v1/webhooks", { url: receiver.url })).body;
  const schema = { $ref: "#/components/schemas/Endpoint" };
  expect(faults(schema, endpoint)).toEqual([]);
  for (const wrong of [{ id: undefined }, { ordered: "no" }, { secret }]) {
    expect(faults(schema, { ...endpoint, ...wrong })).not.toEqual([]);
  }
});

test.each(ROUTES)("$name takes and returns what the document says", async ({ name, path: template }) => {
  const scene = await buildScene(instance, name, receiver.url);
  const { method, path, body, status, scopes } = ROUTE_CASES[name]?.(scene) ?? expect.unreachable();
  const operation = document.paths[template][method.toLowerCase()];
  expect(operation.security).toEqual([{ apiKey: scopes }]);
  if (body) expect(faults(operation.requestBody.content["application/json"].schema, body)).toEqual([]);

  const reply = await instance.api(method, path, body);
  expect(reply.status, reply.text).toBe(status);
  expectDocumented(method, template, reply);
  // A second try meets what the first one changed, which gives many of the refusals.
  expectDocumented(method, template, await instance.api(method, path, body));
  expectDocumented(method, template, await instance.api(method, path, body, { key: null }));
});

test("a dry run and the health check are documented too", async () => {
  const { webhookId } = await buildScene(instance, "dry-run", receiver.url);
  const preview = await instance.api("POST", `/v1/webhooks/${webhookId}/recover`, {
    since: "2020-01-01",
    dryRun: true,
  });
  expect(preview.status).toBe(200);
  expectDocumented("POST", "/v1/webhooks/{id}/recover", preview);
  expectDocumented("GET", "/api/health", await instance.api("GET", "/api/health", undefined, { key: null }));
});
