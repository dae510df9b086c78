import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { Pool } from "undici";
import { type Env, type Server, startHookwell } from "../support/process";
import { type Sink, startSink } from "./sink";

/** A built server on a fresh database, with a receiver. */
export interface Stage {
  server: Server;
  pid: number;
  sink: Sink;
  sql: pg.Pool;
  /** Returns the reply's text, and throws unless it is a success. */
  call(method: string, path: string, body?: string | object, headers?: Record<string, string>): Promise<string>;
  subscribe(fields: object): Promise<string>;
  close(): Promise<void>;
}

async function openStage(env: Env = {}): Promise<Stage> {
  const server = await startHookwell({ env });
  const sink = await startSink();
  const sql = new pg.Pool({ connectionString: server.env.DATABASE_URL });
  const http = new Pool(server.url);
  const call: Stage["call"] = async (method, path, body, headers) => {
    const reply = await http.request({
      method,
      path,
      headers: { authorization: `Bearer ${server.rootKey}`, ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) throw new Error(`${method} ${path}: ${reply.statusCode} ${text}`);
    return text;
  };
  return {
    server,
    pid: server.child.pid as number,
    sink,
    sql,
    call,
    subscribe: async (fields) => JSON.parse(await call("POST", "/v1/webhooks", { url: sink.url, ...fields })).id,
    async close() {
      await Promise.all([http.destroy(), sql.end()]);
      await server.stop();
      sink.close();
    },
  };
}

export async function withStage<T>(env: Env, work: (stage: Stage) => Promise<T>): Promise<T> {
  const stage = await openStage(env);
  try {
    return await work(stage);
  } finally {
    await stage.close();
  }
}

export async function until(done: () => unknown, patienceSeconds = 600): Promise<void> {
  const deadline = performance.now() + patienceSeconds * 1000;
  while (!(await done())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${done}`);
    await sleep(20);
  }
}
