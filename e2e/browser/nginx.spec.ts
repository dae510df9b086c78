import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test as base, type Page, type Request } from "@playwright/test";
import { parse } from "dotenv";
import { certify } from "@/e2e/support/certificates";
import { createDatabase } from "@/e2e/support/database";
import { type Env, runHookwell, startHookwell, startNext } from "@/e2e/support/process";
import { scratchFolder } from "@/e2e/support/scratch";
import { TRIES_PER_ADDRESS } from "@/lib/auth/password-tries";
import { freePort } from "@/lib/platform/free-port";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { expect, expectDashboard, signIn } from "./fixtures";

const WITH_SBIN = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
const installed = spawnSync("nginx", ["-v"], { env: WITH_SBIN }).status === 0;
const MISSING = "nginx is not installed, so running behind it is NOT TESTED. Install the package nginx.";

const NAME = "hooks.example.com";
const ADMIN = { email: "admin@example.com", password: "correct horse battery" };
const HOSTS = { "hookwell serve": (env: Env) => startHookwell({ env }), "next start": startNext };

interface Site {
  url: string;
  /** Repeats a browser's sign-in from another loopback address, and says how that ended. */
  repeat(sent: Request, from: string, change?: { email?: string; headers?: Record<string, string> }): Promise<string>;
}

async function documented(language: string): Promise<string> {
  const guide = await readFile(join(PACKAGE_ROOT, "docs/deployment.md"), "utf8");
  return guide.split("## Behind a proxy")[1].split(`\`\`\`${language}\n`)[1].split("```")[0];
}

/** The guide's block, with only its ports and its folder changed. */
async function nginxConfiguration(folder: string, port: number, upstream: string): Promise<string> {
  let block = await documented("nginx");
  for (const [theirs, ours] of [
    ["listen 443", `listen 127.0.0.1:${port}`],
    ["http://127.0.0.1:3000", upstream],
    ["/etc/ssl/hookwell", folder],
  ]) {
    expect(block).toContain(theirs);
    block = block.replaceAll(theirs, ours);
  }
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`);
  return `daemon off; pid nginx.pid; events {} http { access_log off; ${paths.join(" ")} ${block} }`;
}

const test = base.extend<{ behindNginx(host: keyof typeof HOSTS, env?: Env): Promise<Site> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async behindNginx({}, use) {
    if (!installed) {
      if (process.env.CI) throw new Error(MISSING);
      process.stderr.write(`\nWARNING: ${MISSING}\n\n`);
      base.skip(true, MISSING);
    }
    const [folder, database] = [await scratchFolder(), await createDatabase()];
    const endings: (() => Promise<unknown>)[] = [database.drop, folder.remove];
    await use(async (host, given) => {
      const port = await freePort();
      const url = `https://127.0.0.1:${port}`;
      const settings = parse((await documented("sh")).replace(`https://${NAME}`, url));
      const env = { ...settings, DATABASE_URL: database.url, HOOKWELL_SECRET: "s".repeat(32), ...given };
      const addAdmin = ["user", "add", "--email", ADMIN.email, "--role", "admin", "--password-stdin"];
      expect(await runHookwell(addAdmin, { env, stdin: ADMIN.password })).toMatchObject({ code: 0 });
      const server = await HOSTS[host](env);
      endings.unshift(server.stop);
      expect((await fetch(`${server.url}/api/health`)).status).toBe(200);

      const { key, cert } = await certify(NAME);
      const files = { "key.pem": key, "cert.pem": cert, conf: await nginxConfiguration(folder.path, port, server.url) };
      for (const [name, content] of Object.entries(files)) await writeFile(join(folder.path, name), content);
      // Under root, nginx's workers run as another user.
      await chmod(folder.path, 0o755);
      const nginx = spawn("nginx", ["-p", folder.path, "-c", "conf", "-e", "stderr"], {
        env: WITH_SBIN,
        stdio: ["ignore", "ignore", "inherit"],
      });
      const exited = once(nginx, "exit");
      endings.unshift(() => (nginx.kill() ? exited : Promise.resolve()));
      // It writes this once it listens.
      await expect(() => readFile(join(folder.path, "nginx.pid"))).toPass({ timeout: 30_000, intervals: [20] });

      return {
        url,
        async repeat(sent, from, { email = ADMIN.email, headers } = {}) {
          const options = { method: "POST", localAddress: from, ca: cert, servername: NAME, agent: false };
          const sending = request(sent.url(), { ...options, headers: { ...sent.headers(), ...headers } });
          const [reply] = await once(sending.end(sent.postData()?.replaceAll(ADMIN.email, email)), "response");
          const body = await text(reply);
          if (reply.headers["set-cookie"]) return "signed in";
          return /password is wrong|Too many wrong passwords/.exec(body)?.[0] ?? `${reply.statusCode}`;
        },
      };
    });
    for (const ending of endings) await ending();
  },
});

test.use({ ignoreHTTPSErrors: true });

/** Signs in with the browser, and returns the request that did it. */
async function signInAt({ url }: Site, page: Page): Promise<Request> {
  await page.goto(`${url}/login`);
  await page.locator("next-route-announcer").waitFor({ state: "attached" });
  const [reply] = await Promise.all([
    page.waitForResponse((response) => response.request().method() === "POST"),
    signIn(page, ADMIN),
  ]);
  expect(reply.status()).toBeLessThan(400);
  await expectDashboard(page);
  return reply.request();
}

function claiming(address: string): Record<string, string> {
  return { "x-forwarded-for": address, "x-real-ip": address, "x-hookwell-client-address": address };
}

/** One address's whole allowance, spent on accounts that do not exist, while it claims to be 127.0.0.3. */
async function guess(site: Site, sent: Request, from: string): Promise<void> {
  for (let n = 0; n < TRIES_PER_ADDRESS; n++) {
    const change = { email: `guess-${n}@example.com`, headers: claiming("127.0.0.3") };
    expect(await site.repeat(sent, from, change)).toBe("password is wrong");
  }
}

for (const host of ["hookwell serve", "next start"] as const) {
  test(`${host} behind the documented nginx signs in over HTTPS, and limits each visitor alone`, async ({
    behindNginx,
    page,
  }) => {
    const site = await behindNginx(host);
    const sent = await signInAt(site, page);
    expect(await page.context().cookies()).toMatchObject([{ name: expect.stringMatching(/^__Secure-/), secure: true }]);

    await guess(site, sent, "127.0.0.2");
    expect(await site.repeat(sent, "127.0.0.2")).toBe("Too many wrong passwords");
    expect(await site.repeat(sent, "127.0.0.2", { headers: claiming("127.0.0.4") })).toBe("Too many wrong passwords");
    expect(await site.repeat(sent, "127.0.0.3")).toBe("signed in");
    expect(await site.repeat(sent, "127.0.0.3", { headers: { origin: "https://other.example.com" } })).toBe("500");
  });
}

test("a proxy that is not the trusted one locks nobody out", async ({ behindNginx, page }) => {
  const site = await behindNginx("hookwell serve", { HOOKWELL_TRUSTED_PROXIES: "127.0.0.9/32" });
  const sent = await signInAt(site, page);
  await guess(site, sent, "127.0.0.2");
  expect(await site.repeat(sent, "127.0.0.3")).toBe("signed in");
});
