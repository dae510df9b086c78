import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { change, fire } from "@/e2e/support/diagnosing";
import { instanceForTest, subscribe } from "@/e2e/support/sending";
import { customerReport } from "@/lib/services/diagnosis/report";
import { updateEndpoint } from "@/lib/services/endpoints/update";

test("the report holds no secret, and its shell lines repeat the request once they are filled in", async () => {
  const instance = await instanceForTest();
  const { id, port, secret, requests } = await subscribe(instance.api, () => 404);
  const path = "/it's/$HOME/[1]?key=hunter2";
  await change(instance, id, { url: `http://u:hunter3@127.0.0.1:${port}${path}`, headers: { "X-Key": "hunter4" } });
  const data = { note: '\'; echo $(echo no) `echo no` "é" \\ %s\n@file' };
  const [eventId] = await fire(instance, ["order.paid"], { data });

  const report = await customerReport(instance.context(), id);
  expect(report).toContain("1. The path was not found (ongoing, since ");
  expect(report).not.toContain("hunter");
  expect(report).not.toContain(secret.slice("whsec_".length));

  const values = [secret, "hunter3", "hunter2", "hunter4"];
  const script = report.slice(report.indexOf("SECRET=")).replaceAll("****", () => values.shift() ?? "");
  const { stdout } = await promisify(execFile)("sh", ["-c", script], { env: { ...process.env, no_proxy: "*" } });
  expect(stdout).toContain("404 Not Found");
  const [original, repeated] = requests;
  if (!original || !repeated) expect.unreachable();
  expect(new Webhook(secret).verify(repeated.body, repeated.headers)).toMatchObject({ id: eventId, data });
  expect(repeated).toMatchObject({
    path,
    body: original.body,
    headers: { authorization: original.headers.authorization, "x-key": "hunter4" },
  });
});

test("the report quotes a payload only to those who may read it, and without what looks secret", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api, () => 500);
  await fire(instance, ["user.created"], { data: { name: "Zebra", password: "hunter2" } });
  expect(await customerReport(instance.context(), id)).toContain('{"name":"Zebra","password":"[redacted]"}');
  const limited = await customerReport(instance.context({ permissions: ["endpoints.read"] }), id);
  expect(limited).toContain('"type":"ping"');
  expect(limited).not.toContain("Zebra");
});

test("the report names no member of staff, even when staff ask for it", async () => {
  const instance = await instanceForTest();
  const { id } = await subscribe(instance.api);
  const staff = instance.context({ kind: "user", label: "operator@example.com" });
  await updateEndpoint(staff, id, { status: "disabled" });
  const report = await customerReport(staff, id);
  expect(report).toContain("It was disabled by the sender's staff");
  expect(report).not.toContain("operator@");
});
