import { createApi } from "@/lib/api/app";
import { sharedRuntime } from "@/lib/services/runtime";

let api: ReturnType<typeof createApi> | undefined;

/** `hookwell serve` answers the API before Next sees it. This serves it on a host that runs only the Next app. */
export async function answerApi(request: Request): Promise<Response> {
  api ??= createApi(await sharedRuntime());
  return api.fetch(request);
}
