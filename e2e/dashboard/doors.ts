import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { NextRequest } from "next/server";
import { reads } from "@/lib/dashboard/reads";
import { currentViewer } from "@/lib/dashboard/session";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { Environment } from "@/lib/schemas/actor";
import type { Action, Reply } from "@/lib/schemas/dashboard";

/** A way into the server that a browser can use, found in the source so that a new one cannot be overlooked. */
export type Door = (input: Record<string, unknown>, environment: Environment) => Promise<Reply<unknown>>;

/** These take an API key or the cron secret, and never a cookie. */
const KEYED_ROUTES = /^app\/(v1|api\/(dispatch|health|metrics))\//;
const READ_ROUTE = "app/api/read/[name]/route.ts";

const sources = ["app", "components", "lib/dashboard"]
  .flatMap((root) => readdirSync(join(PACKAGE_ROOT, root), { recursive: true }).map((file) => `${root}/${file}`))
  .filter((file) => /\.tsx?$/.test(file));

async function exportsOf<T>(file: string): Promise<[string, T][]> {
  return Object.entries(await import(join(PACKAGE_ROOT, file)));
}

async function act(
  action: Action<unknown, unknown>,
  input: unknown,
  environment: Environment,
): Promise<Reply<unknown>> {
  const viewerId = (await currentViewer())?.id ?? "";
  return action(input, { viewerId, environment, idempotencyKey: crypto.randomUUID() });
}

type Handler = (request: NextRequest, route: { params: Promise<object> }) => Promise<Response>;

async function call(handler: Handler, query: Record<string, unknown>, params = {}): Promise<Reply<unknown>> {
  const url = `http://127.0.0.1/?${new URLSearchParams(query as Record<string, string>)}`;
  const response = await handler(new NextRequest(url), { params: Promise.resolve(params) });
  return response.headers.get("content-type")?.includes("json") ? response.json() : { data: await response.text() };
}

export async function findDoors(): Promise<Map<string, Door>> {
  const doors: [string, Door][] = [];
  for (const file of sources) {
    if (/["']use server["']/.test(readFileSync(join(PACKAGE_ROOT, file), "utf8"))) {
      for (const [name, action] of await exportsOf<Action<unknown, unknown>>(file)) {
        doors.push([`action ${name}`, (input, environment) => act(action, input, environment)]);
      }
    } else if (/\/route\.tsx?$/.test(file) && !KEYED_ROUTES.test(file)) {
      for (const [method, handler] of await exportsOf<Handler>(file)) {
        if (file !== READ_ROUTE) doors.push([`${method} ${file}`, (input, env) => call(handler, { ...input, env })]);
        else {
          for (const name of reads.keys()) {
            doors.push([
              `read ${name}`,
              (input, env) => call(handler, { input: JSON.stringify(input), env }, { name }),
            ]);
          }
        }
      }
    }
  }
  const byName = new Map(doors);
  if (byName.size < doors.length) throw new Error("Two server actions share a name");
  return byName;
}
