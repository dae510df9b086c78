import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createApi } from "@/lib/api/app";
import { completeSettings, readConfiguration, type Settings } from "@/lib/platform/settings";
import type { Context, Runtime } from "@/lib/runtime/context";
import { createRuntime, type RuntimeOptions } from "@/lib/runtime/create";
import { storeSettings } from "@/lib/runtime/installation/store";
import { type Actor, systemActor } from "@/lib/schemas/actor";
import { runUntilIdle, startWorker } from "@/lib/worker/worker";
import { apiCaller, type CallApi } from "./api";
import { createDatabase } from "./database";

export interface InstanceOptions extends RuntimeOptions {
  /** To join another instance's database, give its `databaseUrl`. */
  settings?: Partial<Settings>;
  /** Runs the built-in dispatch loop. Without it nothing is sent until the test calls `dispatch()`. */
  dispatch?: boolean;
  /** False for a database that no server could start on: one that is away, read-only or empty. */
  storeSettings?: boolean;
}

export interface Instance {
  url: string;
  runtime: Runtime;
  rootKey: string;
  api: CallApi;
  /** For calling a service directly: Hookwell itself in `live`, but for the overrides. */
  context(actor?: Partial<Actor>): Context;
  dispatch(): ReturnType<typeof runUntilIdle>;
  close(): Promise<void>;
}

const SECRET = randomBytes(32).toString("hex");

async function knowsNoName(hostname: string): Promise<never> {
  throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${hostname}`), { code: "ENOTFOUND", syscall: "getaddrinfo" });
}

/** The API in this process, without Next, on a database of its own. */
export async function startInstance(options: InstanceOptions = {}): Promise<Instance> {
  const joined = options.settings?.databaseUrl;
  const database = joined ? { url: joined, drop: async () => {} } : await createDatabase();
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const rootKey = options.settings?.rootKey ?? `hw_live_${randomBytes(20).toString("hex")}`;
  const configuration = readConfiguration({
    PORT: String(port),
    HOOKWELL_ROOT_KEY: rootKey,
    HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8",
    HOOKWELL_LOG_LEVEL: process.env.HOOKWELL_LOG_LEVEL ?? "error",
  });
  const runtime = createRuntime(
    { ...completeSettings(configuration, { databaseUrl: database.url, secret: SECRET }), ...options.settings },
    { resolve: options.resolve ?? knowsNoName },
  );
  if (options.storeSettings ?? true) await storeSettings(runtime.pool, runtime.settings);
  server.on("request", getRequestListener(createApi(runtime).fetch));
  const worker = options.dispatch ? startWorker(runtime, "serve") : null;
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    runtime,
    rootKey,
    api: apiCaller(url, rootKey),
    context: (actor) => ({ runtime, actor: { ...systemActor("live"), ...actor } }),
    dispatch: () => runUntilIdle(runtime, { maxSeconds: 60 }),
    async close() {
      server.close();
      server.closeAllConnections();
      await worker?.stop();
      await runtime.close();
      await database.drop();
    },
  };
}
