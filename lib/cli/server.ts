import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createApi } from "@/lib/api/app";
import { type Configuration, localUrl } from "@/lib/platform/settings";
import type { Runtime } from "@/lib/runtime/context";
import { startWorker } from "@/lib/worker/worker";
import { createDashboard } from "./http/dashboard";
import { drain, listenOn, replyUnavailable } from "./http/listener";
import { openRuntime } from "./open-runtime";

export interface RunningServer {
  url: string;
  runtime: Runtime;
  /** Stops intake, answers the requests in progress, records the attempts in flight and closes everything. */
  stop(): Promise<void>;
}

const API_PATH = /^\/(?:v1|api\/health|api\/metrics)(?:[/?]|$)/;

/** The API, the dashboard and the dispatcher. The port is taken first, so that a clash is reported at once. */
export async function startServer(configuration: Configuration): Promise<RunningServer> {
  let handle: RequestListener = (_, response) => replyUnavailable(response, "Hookwell is starting. Try again.");
  const server = await listenOn(configuration);
  server.on("request", (request, response) => handle(request, response));
  const { port } = server.address() as AddressInfo;
  const runtime = await openRuntime({ ...configuration, port }).catch(async (error) => {
    await drain(server);
    throw error;
  });

  const developing = process.env.HOOKWELL_DEV === "1";
  const api = getRequestListener(createApi(runtime).fetch);
  const dashboard = createDashboard(runtime.settings, developing ? "development" : "production");
  const worker = runtime.settings.dispatch ? startWorker(runtime, "serve") : null;
  handle = (request, response) => (API_PATH.test(request.url ?? "") ? api : dashboard.serve)(request, response);
  if (developing) server.on("upgrade", dashboard.upgrade);

  return {
    url: localUrl(runtime.settings),
    runtime,
    async stop() {
      handle = (_, response) => replyUnavailable(response, "Hookwell is stopping. Try again.");
      // An upgraded socket lasts as long as Next does, so the drain would wait for it in vain.
      if (developing) await dashboard.stop();
      await Promise.all([drain(server).then(dashboard.stop), worker?.stop()]);
      await runtime.close();
    },
  };
}
