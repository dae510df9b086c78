import { afterAll, beforeAll, expect, test } from "vitest";
import { addEndpoint, portalOf, publishMany, SUPPORT } from "@/e2e/support/history";
import { type Instance, startInstance } from "@/e2e/support/instance";
import { startReceiver } from "@/e2e/support/receiver";
import { exportDeliveries } from "./export-deliveries";

const REPLIES = ['=1+1,"é"\nnext', "+1", "-1", "@SUM(A1)"];

let hookwell: Instance;

beforeAll(async () => {
  hookwell = await startInstance();
  const receiver = await startReceiver(({ path, body }, response) =>
    path.startsWith("/ok") ? 200 : response.writeHead(500).end(JSON.parse(body.toString()).data),
  );
  await addEndpoint(hookwell, {
    tenant: "acme",
    url: `${receiver.url.replace("//", "//u:hunter2@")}/ok?key=opensesame`,
  });
  await addEndpoint(hookwell, { tenant: "globex", url: `${receiver.url}/echo` });
  await publishMany(hookwell, { tenant: "acme" }, 230);
  for (const data of REPLIES) await publishMany(hookwell, { tenant: "globex", data });
  await hookwell.dispatch();
  await receiver.close();
});
afterAll(() => hookwell.close());

async function csv(query: object, actor = SUPPORT): Promise<string> {
  const stream = await exportDeliveries(hookwell.context(actor), query);
  return Buffer.from(await new Response(stream).arrayBuffer()).toString();
}

const idsIn = (text: string): string[] => text.match(/^del_\w+/gm) ?? [];

test("it has one header, and every matching delivery once, newest first, with no secret", async () => {
  const text = await csv({ tenant: "acme", range: "1h" });
  const ids = idsIn(text);
  expect(text).toMatch(/^\ufeffid,createdAt,status,/);
  expect(text.trimEnd().split("\r\n")).toHaveLength(231);
  expect(ids).toEqual([...new Set(ids)].sort().reverse());
  expect(text).toContain(",succeeded,invoice.paid,");
  expect(text).not.toMatch(/hunter2|opensesame/);
});

test("it is only a header when nothing matches", async () => {
  expect(await csv({ status: "canceled" })).toMatch(/^\ufeffid,[\w,]+\r\n$/);
});

test("a reply cannot become a formula, or leave its cell", async () => {
  const text = await csv({ status: "failed" });
  for (const cell of [`"'=1+1,""é""\nnext"`, "'+1", "'-1", "'@SUM(A1)"]) expect(text).toContain(`,${cell},`);
});

test("it reaches no other tenant or environment", async () => {
  expect(idsIn(await csv({}, portalOf("globex")))).toHaveLength(REPLIES.length);
  expect(idsIn(await csv({ tenant: "acme" }, portalOf("globex")))).toEqual([]);
  expect(idsIn(await csv({}, { environment: "test" }))).toEqual([]);
});

test("a bad filter or a missing permission is refused before anything is sent", async () => {
  const refusal = (query: object, actor = {}) => expect(exportDeliveries(hookwell.context(actor), query)).rejects;
  await refusal({ state: "failed" }).toMatchObject({ code: "invalid_request" });
  await refusal({}, { permissions: ["deliveries.read"] }).toMatchObject({ code: "insufficient_scope" });
});
