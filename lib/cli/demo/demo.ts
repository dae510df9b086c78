import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readConfiguration } from "@/lib/platform/settings";
import { systemActor } from "@/lib/schemas/actor";
import { addUser } from "@/lib/services/users/add";
import { createSignInLink } from "@/lib/services/users/sign-in-link";
import { type RunningServer, startServer } from "../server";
import { stopSignal } from "../signals";
import { startScenario, TRAFFIC_MINUTES } from "./scenario";

const EMAIL = "demo@example.com";

/** A throw-away instance. Of the settings it takes only the port, so it can never touch a real installation. */
export async function runDemo(): Promise<void> {
  const stopped = stopSignal();
  const dataDir = await mkdtemp(join(tmpdir(), "hookwell-demo-"));
  try {
    console.log("Starting the demo…");
    const server = await startServer(
      readConfiguration({
        PORT: process.env.PORT,
        HOOKWELL_DATA_DIR: dataDir,
        HOOKWELL_ROOT_KEY: `hw_live_${randomBytes(20).toString("hex")}`,
        HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8",
        HOOKWELL_LOG_LEVEL: "warn",
      }),
    );
    await perform(server, stopped).finally(server.stop);
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
}

async function perform({ url, runtime }: RunningServer, stopped: Promise<void>): Promise<void> {
  const ctx = { runtime, actor: systemActor("live", "the demo") };
  const password = randomBytes(12).toString("hex");
  await addUser(ctx, { email: EMAIL, role: "admin", password });
  const link = await createSignInLink(ctx, { email: EMAIL });
  const scenario = await startScenario(runtime);
  console.log(`
The demo is running. Open this link to sign in:

  ${link}

  Dashboard        ${url} (${EMAIL}, password ${password})
  API key          ${runtime.settings.rootKey}
  Spare receiver   ${scenario.spareUrl} (accepts anything)

Events flow for ${TRAFFIC_MINUTES} minutes. Press Ctrl-C to stop the demo and delete its data.`);
  await stopped;
  await scenario.stop();
}
