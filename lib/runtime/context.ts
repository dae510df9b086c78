import type { Pool } from "pg";
import type { Logger } from "pino";
import type { Db } from "@/lib/db/client";
import type { Sender } from "@/lib/outbound/sender";
import type { Cipher } from "@/lib/platform/cipher";
import type { Settings } from "@/lib/platform/settings";
import type { WakeSignal } from "@/lib/platform/wake";
import type { Intake } from "@/lib/queue/intake/intake";
import type { Actor } from "@/lib/schemas/actor";

/** What one process shares among its requests and its worker. */
export interface Runtime {
  settings: Settings;
  db: Db;
  /** The pool under `db`, for the statements on the delivery path. */
  pool: Pool;
  cipher: Cipher;
  log: Logger;
  sender: Sender;
  intake: Intake;
  wake: WakeSignal;
  close(): Promise<void>;
}

/** The first argument of every service. */
export interface Context {
  runtime: Runtime;
  actor: Actor;
}
