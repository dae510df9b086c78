import { openDatabase } from "@/lib/db/client";
import { newConnection } from "@/lib/db/connection";
import { createSender } from "@/lib/outbound/sender";
import { createCipher } from "@/lib/platform/cipher";
import { createLog } from "@/lib/platform/log";
import type { Settings } from "@/lib/platform/settings";
import { createWakeSignal } from "@/lib/platform/wake";
import { createIntake } from "@/lib/queue/intake/intake";
import type { Runtime } from "./context";

export type RuntimeOptions = Pick<Parameters<typeof createSender>[0], "resolve">;

export function createRuntime(settings: Settings, { resolve }: RuntimeOptions = {}): Runtime {
  const log = createLog(settings.logLevel);
  const { db, pool } = openDatabase(settings.databaseUrl, log);
  const sender = createSender({ allowNetworks: settings.allowNetworks, resolve });
  const wake = createWakeSignal({ pool, newConnection: () => newConnection(settings.databaseUrl), log });
  const intake = createIntake({ pool, db, wake, log });
  return {
    settings,
    db,
    pool,
    cipher: createCipher(settings.secret),
    log,
    sender,
    intake,
    wake,
    async close() {
      await intake.close();
      await Promise.all([wake.close(), sender.close()]);
      await db.$disconnect();
      await pool.end();
    },
  };
}
