import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { type Instance, startInstance } from "../support/instance";
import { startReceiver } from "../support/receiver";
import { newKey } from "../support/scene";

async function dumpDatabase({ runtime: { pool } }: Instance): Promise<string> {
  const tables = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const dumps = await Promise.all(
    tables.rows.map(({ tablename }) => pool.query(`SELECT t::text FROM "${tablename}" t`)),
  );
  return dumps.flatMap(({ rows }) => rows.map(({ t }) => t)).join("\n");
}

test("after real use, neither the database, the log nor any read holds a credential in clear", async () => {
  const instance = await startInstance({ settings: { logLevel: "debug" } });
  const echo = await startReceiver(({ path, headers }, response) => {
    response.writeHead(500).end(JSON.stringify({ path, headers }));
  });
  onTestFinished(async () => void (await Promise.all([instance.close(), echo.close()])));
  const log: string[] = [];
  Object.assign(instance.runtime.log, { [pino.symbols.streamSym]: { write: (line: string) => log.push(line) } });

  const { key, api } = await newKey(instance);
  const post = async (path: string, body?: object) => {
    const reply = await api("POST", path, body, { headers: { "idempotency-key": randomUUID() } });
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body;
  };
  const given = { password: "marmalade", segment: "Zx81Kq0Pl3Vb77Tt", query: "quince", header: "gooseberry" };
  const url = `http://ann:${given.password}@127.0.0.1:${echo.port}/in/${given.segment}?code=${given.query}`;
  const endpoint = await post("/v1/webhooks", {
    url,
    headers: { "X-Shop": given.header },
    retryPolicy: { delaysSeconds: [] },
    description: "plainly stored",
  });
  const path = `/v1/webhooks/${endpoint.id}`;
  const rotated = await post(`${path}/rotate-secret`);
  const otherKey = await post("/v1/api-keys", { name: "Other" });
  const portal = await post("/v1/tenants/default/portal-link");
  const ping = await post(`${path}/test`);
  await post("/v1/events", { type: "a", data: 1 });
  await instance.dispatch();
  const [failed] = (await api("GET", `${path}/deliveries`)).body.data;
  await post(`/v1/webhook-deliveries/${failed.id}/replay`);
  await api("PATCH", path, { url: url.replace("/in/", "/moved/") });
  await instance.dispatch();
  await api("GET", `${path}/secret`);

  const readPaths = [path, `${path}/deliveries`, `${path}/diagnosis`, "/v1/audit-log", "/v1/api-keys", "/api/metrics"];
  const reads = await Promise.all(readPaths.map(async (read) => (await api("GET", read)).text));
  const dump = await dumpDatabase(instance);
  // A failure that is logged while the request holds credentials.
  await instance.runtime.pool.query("ALTER TABLE endpoint ADD CHECK (description <> 'refused')");
  const crash = await api("POST", "/v1/webhooks", { url, headers: { "X-Shop": given.header }, description: "refused" });

  expect(crash.status).toBe(500);
  expect(echo.requests).toHaveLength(3);
  expect(dump).toContain("plainly stored");
  expect(dump).toContain("x-shop");
  expect(log.join()).toContain("An API request failed");
  const credentials = [
    ...Object.values(given),
    btoa(`ann:${given.password}`),
    ...[endpoint.secret, rotated.secret].map((secret) => secret.slice("whsec_".length)),
    ...[key, otherKey.key, instance.rootKey].map((apiKey) => apiKey.slice("hw_live_".length)),
    portal.url.slice(-24),
    instance.runtime.settings.secret,
  ];
  const everything = [dump, ...log, ...reads, JSON.stringify(ping), crash.text].join("\n");
  for (const credential of credentials) {
    expect(everything).not.toContain(credential);
    expect(everything).not.toContain(Buffer.from(credential).toString("hex"));
  }
});
