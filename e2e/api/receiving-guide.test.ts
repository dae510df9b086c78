import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { fire } from "@/e2e/support/diagnosing";
import { deliveries, instanceForTest } from "@/e2e/support/sending";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { generateSecret } from "@/lib/services/endpoints/secrets";

async function example(language: string): Promise<string> {
  const guide = await readFile(join(PACKAGE_ROOT, "docs/receiving.md"), "utf8");
  return guide.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? expect.unreachable();
}

test("the guide's receiver stores an event once however often it comes, and refuses a wrong secret", async () => {
  const instance = await instanceForTest();
  const { api, runtime } = instance;
  const secret = generateSecret();
  const receiver = spawn(process.execPath, ["--input-type=module", "--eval", await example("js")], {
    cwd: PACKAGE_ROOT,
    env: { ...process.env, PORT: "0", WEBHOOK_SECRET: secret, DATABASE_URL: runtime.settings.databaseUrl },
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void receiver.kill());
  const url = `http://127.0.0.1:${String(await once(receiver.stdout, "data")).match(/Listening on (\d+)/)?.[1]}`;

  const { body: endpoint } = await api("POST", "/v1/webhooks", { url, secret, eventTypes: ["invoice.paid"] });
  await api("POST", "/v1/webhooks", { url, eventTypes: ["signed.otherwise"] });
  const [eventId] = await fire(instance, ["invoice.paid", "signed.otherwise"]);
  await api("POST", `/v1/events/${eventId}/resend`, { webhookId: endpoint.id });
  await instance.dispatch();

  expect(await deliveries(api)).toMatchObject([204, 401, 204].map((responseStatus) => ({ responseStatus })));
  const { rows } = await runtime.pool.query("SELECT * FROM inbox");
  expect(rows).toEqual([{ event_id: eventId, body: expect.stringContaining('"data":{"total":5}') }]);
});

test("the guide's command lists a tenant's events to reconcile with", async () => {
  const instance = await instanceForTest();
  const [eventId] = await fire(instance, ["invoice.paid"], { tenant: "acme" });
  await fire(instance, ["invoice.paid"], { tenant: "other" });
  const { body } = await instance.api("POST", "/v1/api-keys", {
    name: "acme",
    tenant: "acme",
    scopes: ["events:read"],
  });
  const env = { ...process.env, no_proxy: "*", HOOKWELL: instance.url, KEY: body.key };
  const { stdout } = await promisify(execFile)("sh", ["-c", await example("sh")], { env });
  expect(JSON.parse(stdout)).toMatchObject({ data: [{ id: eventId }], nextCursor: null });
});
