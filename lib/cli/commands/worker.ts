import { OperatorError } from "@/lib/platform/operator-error";
import type { Configuration } from "@/lib/platform/settings";
import { VERSION } from "@/lib/platform/version";
import { startWorker } from "@/lib/worker/worker";
import { openRuntime } from "../open-runtime";
import { stopSignal } from "../signals";
import { keepHeapSmall } from "../small-heap";

export async function work(configuration: Configuration): Promise<void> {
  if (!configuration.databaseUrl) {
    throw new OperatorError("A worker needs DATABASE_URL and HOOKWELL_SECRET, with the same values as the server.");
  }
  keepHeapSmall();
  const stopped = stopSignal();
  const runtime = await openRuntime(configuration, "worker");
  const worker = startWorker(runtime, "worker");
  runtime.log.info({ version: VERSION }, "The worker is ready");
  await stopped;
  await worker.stop();
  await runtime.close();
}
