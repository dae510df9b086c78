import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { embeddedUrl, folderPaths } from "@/lib/db/embedded/folder";
import { migrate } from "@/lib/db/migrate";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { type ApiReply, apiCaller, type CallApi } from "../support/api";
import { envFor, setDefaults, sql } from "../support/database-admin";
import { poolerForTest } from "../support/database-pooler";
import { emptyDatabaseForTest, folderForTest } from "../support/for-test";
import { eventually, instanceForTest, subscribe } from "../support/sending";
import { serverForTest } from "./helpers";

/** Far less than the minute after which an idle connection is closed anyway. */
const SOON_MS = 20_000;
const DISK_FULL = "The database's disk is full";

const health = (api: CallApi) => api("GET", "/api/health");
const publish = (api: CallApi, data = "") => api("POST", "/v1/events", { type: "invoice.paid", data: { data } });

function expectUnavailable({ status, body }: ApiReply, reason: string): void {
  expect({ status, ...body.error }).toMatchObject({ status: 503, message: expect.stringContaining(reason) });
}

async function expectToRecover(api: CallApi): Promise<void> {
  await eventually(async () => expect((await health(api)).status).toBe(200), SOON_MS);
  expect((await publish(api)).status).toBe(202);
}

it.for(["directly", "through a pooler"])(
  "is healthy soon after a read-only database turns writable, %s",
  async (way, { skip }) => {
    const direct = await emptyDatabaseForTest();
    await migrate(direct);
    await setDefaults(direct, { default_transaction_read_only: "on" });
    const databaseUrl = way === "directly" ? direct : await poolerForTest(direct, { skip }, { wipes: false });
    const { api } = await instanceForTest({ settings: { databaseUrl }, storeSettings: false });
    expect((await api("GET", "/v1/webhooks")).status).toBe(200);
    const refused = await health(api);
    expect((await api("GET", "/v1/webhooks")).status).toBe(200);

    await setDefaults(direct, { default_transaction_read_only: "off" });
    await expectToRecover(api);
    await subscribe(api);
    expectUnavailable(refused, "The database is read-only");
  },
);

it("is not healthy before it has tables", async () => {
  const databaseUrl = await emptyDatabaseForTest();
  const { api } = await instanceForTest({ settings: { databaseUrl }, storeSettings: false });
  expectUnavailable(await health(api), "not usable");
  await migrate(databaseUrl);
  await expectToRecover(api);
});

it("is not healthy while a quota refuses events, although the disk has room", async () => {
  const url = await emptyDatabaseForTest();
  const { api, output } = await serverForTest({ env: envFor(url) });
  await sql(
    url,
    `CREATE FUNCTION quota() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
     CREATE TRIGGER quota BEFORE INSERT ON event FOR EACH ROW EXECUTE FUNCTION quota()`,
  );
  const refused = await publish(api);
  expectUnavailable(await health(api), DISK_FULL);
  expectUnavailable(refused, DISK_FULL);
  await eventually(() => expect(output()).toContain(`Requests are being refused. ${DISK_FULL}`));
});

/** Runs a command with a small disk on `folder`, which no process but it and its children can see. */
function onSmallDisk(folder: string, command: string[]): string[] {
  const mountFirst = 'mount -t tmpfs -o size=96m,mode=700 tmpfs "$0" && exec "$@"';
  return ["--map-root-user", "--mount", "sh", "-c", mountFirst, folder, ...command];
}

it("names a full disk in its health, its replies and its log, and recovers when there is room", async ({ skip }) => {
  const folder = await folderForTest();
  if (spawnSync("unshare", onSmallDisk(folder, ["unshare", "--user", "true"])).status !== 0) {
    const reason = "This system allows no mount namespace, so a really full disk is NOT TESTED.";
    process.stderr.write(`\nWARNING: ${reason}\n\n`);
    skip(reason);
  }
  const key = `hw_live_${randomBytes(20).toString("hex")}`;
  const server = spawn(
    "unshare",
    onSmallDisk(folder, [process.execPath, join(PACKAGE_ROOT, "bin/hookwell.js"), "serve"]),
    {
      cwd: import.meta.dirname,
      env: {
        PATH: process.env.PATH,
        NODE_ENV: "production",
        PORT: "0",
        HOOKWELL_DATA_DIR: folder,
        HOOKWELL_ROOT_KEY: key,
      },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const exited = once(server, "exit");
  onTestFinished(async () => void (server.kill() && (await exited)));
  let output = "";
  server.stdout.on("data", (text) => {
    output += text;
  });
  await eventually(() => expect(output).toMatch(/is ready at \S+\n/));
  const api = apiCaller(output.match(/is ready at (\S+)/)?.[1] ?? "", key);
  await expectToRecover(api);

  const disk = `/proc/${server.pid}/root${folder}`;
  const filler = join(disk, "filler");
  await expect(writeFile(filler, Buffer.alloc(96 * 2 ** 20))).rejects.toThrow("ENOSPC");
  expectUnavailable(await health(api), DISK_FULL);
  expectUnavailable(await publish(api, randomBytes(50_000).toString("hex")), DISK_FULL);
  await eventually(() => expect(output).toMatch(/"level":"error".*No space left on device.*disk is full/));

  // With no room for the next file of its log, PostgreSQL crashes and cannot start again.
  const pidFile = join(folderPaths(disk).cluster, "postmaster.pid");
  const [, , , port] = (await readFile(pidFile, "utf8")).split("\n");
  await sql(embeddedUrl(disk, Number(port)), "SELECT pg_switch_wal()").catch(() => {});
  await eventually(async () => {
    await publish(api);
    expect(existsSync(pidFile)).toBe(false);
  });
  expectUnavailable(await publish(api), DISK_FULL);

  await rm(filler);
  await expectToRecover(api);
});
