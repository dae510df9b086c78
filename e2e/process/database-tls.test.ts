import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, it, vi } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { certify } from "../support/certificates";
import { envFor, sql } from "../support/database-admin";
import { folderForTest, forThisTest } from "../support/for-test";
import { type OwnPostgres, startOwnPostgres } from "../support/own-postgres";
import { startRawReceiver } from "../support/receiver";
import { eventually, subscribe } from "../support/sending";
import { expectDelivered, publish, serverForTest } from "./helpers";

/** Each role is named for how it may connect. */
const HBA = `
hostssl   all tls_only   127.0.0.1/32 scram-sha-256
hostnossl all plain_only 127.0.0.1/32 scram-sha-256
hostssl   all cleartext  127.0.0.1/32 password
hostssl   all trusted    127.0.0.1/32 trust
hostssl   all certified  127.0.0.1/32 cert
host      all hookwell   127.0.0.1/32 scram-sha-256
`;

let postgres: OwnPostgres;

/** A server whose certificate is for `localhost`, from a private authority. */
beforeAll(async () => {
  postgres = await startOwnPostgres();
  const authority = await certify("Private authority", { authority: true });
  const [server, client] = [
    await certify("localhost", { issuer: authority }),
    await certify("certified", { issuer: authority }),
  ];
  const files = {
    "ca.crt": authority.cert,
    "other.crt": (await certify("Another authority", { authority: true })).cert,
    "server.crt": server.cert,
    "server.key": server.key,
    "client.crt": client.cert,
    "client.key": client.key,
    "pg_hba.conf": HBA,
    "postgresql.auto.conf": "ssl = on\nssl_ca_file = 'ca.crt'\n",
  };
  for (const [name, text] of Object.entries(files))
    await writeFile(join(postgres.cluster, name), text, { mode: 0o600 });
  const roles = ["tls_only", "plain_only", "cleartext", "trusted", "certified"];
  await sql(
    postgres.url,
    `${roles.map((role) => `CREATE ROLE ${role} LOGIN SUPERUSER PASSWORD 'p';`).join("")} SELECT pg_reload_conf()`,
  );
  await eventually(() => sql(urlFor("tls_only@127.0.0.1?sslmode=no-verify"), "SELECT"));
});
afterAll(() => postgres.close());
afterEach(() => void vi.unstubAllEnvs());

/** From `role@host?options`, where `./` stands for the folder of the certificates. */
function urlFor(short: string): string {
  const [, role, host, options = ""] = short.match(/^(\w+)@([^?]+)(.*)$/) ?? [];
  const { port, password } = new URL(postgres.url);
  const query = options.replaceAll("./", `${postgres.cluster}/`);
  return `postgres://${role}:${role === "hookwell" ? password : "p"}@${host}:${port}/postgres${query}`;
}

function usesTls(short: string): Promise<boolean> {
  return withConnection(urlFor(short), async (client) => {
    return (await client.query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")).rows[0].ssl;
  });
}

it.each([
  ["hookwell@127.0.0.1", false],
  ["tls_only@127.0.0.1", true],
  ["hookwell@127.0.0.1?sslmode=prefer", true],
  ["hookwell@127.0.0.1?sslmode=disable", false],
  ["hookwell@127.0.0.1?sslmode=allow", false],
  ["tls_only@127.0.0.1?sslmode=allow", true],
  ["tls_only@127.0.0.1?sslmode=prefer", true],
  ["plain_only@127.0.0.1?sslmode=prefer", false],
  ["tls_only@127.0.0.1?sslmode=require", true],
  ["tls_only@127.0.0.1?ssl=true", true],
  ["tls_only@127.0.0.1?sslmode=require&sslrootcert=./ca.crt", true],
  ["tls_only@127.0.0.1?sslmode=verify-ca&sslrootcert=./ca.crt", true],
  ["tls_only@localhost?sslmode=verify-full&sslrootcert=./ca.crt", true],
  ["tls_only@127.0.0.1?sslmode=require&channel_binding=require&require_auth=scram-sha-256", true],
  ["certified@127.0.0.1?sslmode=require&sslcert=./client.crt&sslkey=./client.key", true],
  ["tls_only@127.0.0.1?sslmode=require&pgbouncer=true&connection_limit=1&connect_timeout=15&supa=base-pooler.x", true],
])("connects as %s, with TLS: %s", async (url, tls) => {
  expect(await usesTls(url)).toBe(tls);
});

it.each([
  ["tls_only@localhost?sslmode=verify-full", "Set sslrootcert"],
  ["tls_only@localhost?sslmode=verify-ca", "Set sslrootcert"],
  ["tls_only@localhost?sslrootcert=system", "Set sslrootcert"],
  ["hookwell@localhost?sslrootcert=./other.crt", "Set sslrootcert"],
  ["tls_only@localhost?sslmode=require&sslrootcert=./other.crt", "Set sslrootcert"],
  ["tls_only@127.0.0.1?sslmode=verify-full&sslrootcert=./ca.crt", "Use a host name that the certificate has"],
  ["tls_only@localhost?sslmode=require&sslrootcert=system", "needs sslmode=verify-full"],
  ["tls_only@localhost?sslrootcert=./missing.crt", "sslrootcert must name a readable file"],
  ["tls_only@localhost?sslrootcert=./pg_hba.conf", "is not a PEM file"],
  ["plain_only@127.0.0.1?sslmode=require", "no pg_hba.conf entry"],
  ["cleartext@127.0.0.1?sslmode=require&channel_binding=require", "channel_binding=require, but"],
  ["trusted@127.0.0.1?sslmode=require&channel_binding=require", "channel_binding=require, but"],
  ["plain_only@127.0.0.1?channel_binding=require", "channel_binding=require, but"],
  ["cleartext@127.0.0.1?require_auth=!password,!md5", "the server's method is password"],
  ["hookwell@127.0.0.1?sslmode=requir", "sslmode must be one of"],
  ["hookwell@127.0.0.1?sslMode=require", "sslMode is not supported"],
  ["hookwell@127.0.0.1?gssencmode=require", "Use sslmode=verify-full"],
])("refuses %s, and says why", async (url, message) => {
  await expect(usesTls(url)).rejects.toThrow(message);
});

it("takes sslrootcert=system to mean the system's authorities, and checks the name", async () => {
  vi.stubEnv("SSL_CERT_FILE", join(postgres.cluster, "ca.crt"));
  expect(await usesTls("tls_only@localhost?sslrootcert=system")).toBe(true);
  await expect(usesTls("tls_only@127.0.0.1?sslrootcert=system")).rejects.toThrow("Use a host name");
});

it("sends no password to a server that asks for it in the clear, when channel binding is required", async () => {
  let received = "";
  let closed = false;
  const askForPassword = Buffer.from("520000000800000003", "hex");
  const { port } = await forThisTest(
    startRawReceiver((socket) => {
      socket.once("data", () => socket.write(askForPassword));
      socket.on("data", (bytes) => {
        received += bytes;
        if (received.includes("precious")) socket.destroy();
      });
      socket.on("close", () => {
        closed = true;
      });
    }),
  );
  const url = `postgres://hookwell:precious@127.0.0.1:${port}/db?sslmode=disable&channel_binding=require`;
  const refusal = await withConnection(url, async () => {}).catch((error: Error) => error.message);
  await eventually(() => expect(closed).toBe(true));
  expect(received).not.toContain("precious");
  expect(refusal).toContain("channel_binding=require, but");
});

it("serves, listens and backs up with a provider's URL, and no warning", async () => {
  const server = await serverForTest({
    env: envFor(urlFor("tls_only@127.0.0.1?sslmode=require&channel_binding=require")),
  });
  await subscribe(server.api);
  await expectDelivered(server, await publish(server));
  const listening = "SELECT ssl FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE query LIKE 'LISTEN%'";
  await eventually(async () => expect(await sql(postgres.url, listening)).toEqual([{ ssl: true }]));
  expect(await server.run(["backup", await folderForTest()])).toMatchObject({ code: 0 });
  expect(server.output()).not.toMatch(/warn/i);
});

it("finds certificates by relative paths in the dashboard's process too", async () => {
  const url = urlFor("certified@localhost?sslrootcert=system&sslcert=client.crt");
  const env = { ...envFor(url), PGSSLKEY: "client.key", SSL_CERT_FILE: "other.crt", NODE_EXTRA_CA_CERTS: "ca.crt" };
  const server = await serverForTest({ env, cwd: postgres.cluster });
  const page = await fetch(String(server.setupUrl));
  expect([page.status, await page.text()]).toEqual([200, expect.stringContaining('type="password"')]);
  expect(server.output()).not.toContain("readable file");
});
