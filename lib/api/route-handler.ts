import { Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import type { HttpBindings } from "@hono/node-server";
import type { Context as HonoContext } from "hono";
import { z } from "zod";
import type { KeyCheck } from "@/lib/auth/api-key";
import type { Runtime } from "@/lib/runtime/context";
import { SCOPE_PERMISSIONS } from "@/lib/schemas/actor";
import { Refusal } from "@/lib/schemas/errors";
import { authorize } from "@/lib/services/access";
import { checkIdempotencyKey } from "@/lib/services/idempotency";
import { validate } from "@/lib/services/validate";
import { type Budget, DEFAULT_LIMIT, readBody } from "./body";
import { parseJsonBody, toEndpointJson, withExactFilter } from "./json";
import { failureReply, jsonReply } from "./replies";
import { type ApiRoute, takesBody, takesIdempotencyKey } from "./route";

/** Node's own request is there under @hono/node-server, and absent in a Next route. */
export type ApiEnv = { Bindings: Partial<HttpBindings> | undefined };
type Exchange = HonoContext<ApiEnv>;

const NO_BYTES = Buffer.alloc(0);
const nothing = z.strictObject({});

// Both prefer Node's request, since building a web `Request` costs more than all the rest of a publish.
function header(c: Exchange, name: string): string | undefined {
  const incoming = c.env?.incoming;
  return incoming ? incoming.headers[name]?.toString() : c.req.header(name);
}

function bodyStream(c: Exchange): Readable {
  if (c.env?.incoming) return c.env.incoming;
  return c.req.raw.body ? Readable.fromWeb(c.req.raw.body as ReadableStream) : Readable.from([]);
}

function parseQuery(url: string, route: ApiRoute): Record<string, string> {
  if (!url.includes("?")) return {};
  const query = new Map<string, string>();
  for (const [name, value] of new URL(url).searchParams) {
    if (query.has(name)) throw new Refusal("invalid_request", `${name} is given more than once. Give it one value.`);
    query.set(name, value);
  }
  const parameters = Object.fromEntries(query);
  return route.query ? parameters : validate(nothing, parameters);
}

function parseBody(bytes: Buffer, route: ApiRoute): unknown {
  if (route.raw) return undefined;
  const body = parseJsonBody(bytes);
  if (!route.body) return validate(nothing, body);
  return route.carriesFilters ? withExactFilter(body, bytes) : body;
}

/** A route's whole handler, with no middleware around it: check the key, read the request, call the service, reply. */
export function routeHandler(
  route: ApiRoute,
  runtime: Runtime,
  keys: KeyCheck,
  budget: Budget,
): (c: Exchange) => Promise<Response> {
  const permissions = route.scopes.flatMap((scope) => SCOPE_PERMISSIONS[scope]);
  const limit = route.raw ?? DEFAULT_LIMIT;
  const hasParameter = route.path.includes("{");
  const toJson = route.carriesFilters ? toEndpointJson : JSON.stringify;

  return async (c) => {
    const idempotencyKey = takesIdempotencyKey(route) ? header(c, "idempotency-key") : undefined;
    let bytes: Buffer = NO_BYTES;
    try {
      const ctx = { runtime, actor: await keys.authenticate(header(c, "authorization")) };
      // Services check this too. Here it spares reading the body of a request that cannot succeed.
      for (const permission of permissions) authorize(ctx, permission);
      checkIdempotencyKey(idempotencyKey);
      const query = parseQuery(c.req.url, route);
      if (takesBody(route)) bytes = await readBody(bodyStream(c), Number(header(c, "content-length")), limit, budget);

      const id = (hasParameter && c.req.param("id")) || "";
      const result = await route.handle({ ctx, keys, id, query, body: parseBody(bytes, route), bytes, idempotencyKey });
      if (result instanceof Response) return result;
      return route.status === 204 ? c.body(null, 204) : jsonReply(route.status, toJson(result));
    } catch (error) {
      return failureReply(error, runtime.log, route.unavailable?.[idempotencyKey ? "withIdempotencyKey" : "without"]);
    } finally {
      budget.heldBytes -= bytes.length;
    }
  };
}
