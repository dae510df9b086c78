import { Hono } from "hono";
import { createKeyCheck } from "@/lib/auth/api-key";
import type { Runtime } from "@/lib/runtime/context";
import { createReadinessCheck } from "@/lib/services/readiness";
import { openApiDocument } from "./openapi";
import { errorReply, failureReply, jsonReply } from "./replies";
import { type ApiEnv, routeHandler } from "./route-handler";
import { ROUTES } from "./routes";

/** Every path has at most one parameter. An event type's name may contain slashes. */
function honoPath(path: string): string {
  return path.replace("{type}", ":id{.+}").replace(/\{\w+\}/, ":id");
}

/** Everything under `/v1`, with `/api/health` and `/api/metrics`. Make one for each process, as it caches keys. */
export function createApi(runtime: Runtime): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>();
  const keys = createKeyCheck(runtime.pool, runtime.settings.rootKey);
  const budget = { heldBytes: 0 };
  for (const route of ROUTES) app.on(route.method, honoPath(route.path), routeHandler(route, runtime, keys, budget));

  const findObstacle = createReadinessCheck(runtime);
  app.get("/api/health", async () => {
    const obstacle = await findObstacle();
    if (obstacle) return errorReply("service_unavailable", `${obstacle}, so events cannot be accepted.`);
    return jsonReply(200, JSON.stringify({ status: "ok" }));
  });

  let document: string | undefined;
  app.get("/v1/openapi.json", () => {
    document ??= JSON.stringify(openApiDocument());
    return jsonReply(200, document);
  });

  app.notFound((c) => errorReply("not_found", `There is no ${c.req.method} ${c.req.path}. See /v1/openapi.json.`));
  app.onError((error) => failureReply(error, runtime.log));
  return app;
}
