import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished, type TestContext, vi } from "vitest";
import { withConnection } from "@/lib/db/connection";
import { freePort } from "@/lib/platform/free-port";
import { folderForTest } from "./for-test";

const WITH_SBIN = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
const installed = spawnSync("pgbouncer", ["--version"], { env: WITH_SBIN }).status === 0;
const MISSING = "PgBouncer is not installed, so running through it is NOT TESTED. Install the package pgbouncer.";

/**
 * The URL of a PgBouncer in transaction mode. It wipes the session after every transaction, unless told not to, so that
 * anything which leans on session state fails at once.
 */
export async function poolerForTest(
  databaseUrl: string,
  { skip }: Pick<TestContext, "skip">,
  { wipes = true } = {},
): Promise<string> {
  if (!installed) {
    if (process.env.CI) throw new Error(MISSING);
    // Not through the console, which a reporter may hide for a test that does not fail.
    process.stderr.write(`\nWARNING: ${MISSING}\n\n`);
    skip(MISSING);
  }
  const target = new URL(databaseUrl);
  const port = await freePort();
  const file = join(await folderForTest(), "pgbouncer.ini");
  const password = target.password ? `password=${decodeURIComponent(target.password)}` : "";
  await writeFile(
    file,
    `[databases]
pooled = host=${target.hostname} port=${target.port || 5432} dbname=${target.pathname.slice(1)} user=${target.username} ${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_reset_query_always = ${Number(wipes)}
`,
  );
  const user = process.getuid?.() === 0 ? ["--user=nobody"] : [];
  const pooler = spawn("pgbouncer", [...user, file], { env: WITH_SBIN, stdio: "ignore" });
  const exited = once(pooler, "exit");
  onTestFinished(async () => {
    pooler.kill();
    await exited;
  });
  const url = `postgres://hookwell@127.0.0.1:${port}/pooled`;
  await vi.waitFor(() => withConnection(url, (client) => client.query("SELECT 1")), 30_000);
  return url;
}
