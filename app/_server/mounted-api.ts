import { createApi } from "@/lib/api/app";
import { failureReply } from "@/lib/api/replies";
import type { Runtime } from "@/lib/runtime/context";
import { sharedRuntime, startLog } from "@/lib/runtime/next-host";

let api: ReturnType<typeof createApi> | undefined;

/** Answers as the API does when it is unavailable, for as long as this process cannot start. */
export function answerWith(answer: (runtime: Runtime) => Response | Promise<Response>): Promise<Response> {
  return sharedRuntime().then(answer, (error) => failureReply(error, startLog()));
}

/** `hookwell serve` answers the API before Next sees it. This serves it on a host that runs only the Next app. */
export function answerApi(request: Request): Promise<Response> {
  return answerWith((runtime) => {
    api ??= createApi(runtime);
    return api.fetch(request);
  });
}
