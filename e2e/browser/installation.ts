import { randomBytes } from "node:crypto";
import { hashPassword } from "better-auth/crypto";
import { pino } from "pino";
import { type Env, type Server, startHookwell } from "@/e2e/support/process";
import { type Db, openDatabase } from "@/lib/db/client";
import type { Role } from "@/lib/schemas/actor";
import { insertUser } from "@/lib/services/users/credentials";

export interface Installation extends Pick<Server, "url" | "rootKey" | "api" | "setupUrl"> {
  /** For what a test cannot wait for, such as an hour's passing. */
  db: Db;
  stop(): Promise<void>;
}

export interface Account {
  email: string;
  password: string;
}

/** The built server, on a database of its own. */
export async function startInstallation(env: Env = {}): Promise<Installation> {
  const server = await startHookwell({ env });
  const { db, pool } = openDatabase(server.env.DATABASE_URL, pino({ enabled: false }));
  return {
    ...server,
    db,
    async stop() {
      await pool.end();
      await server.stop();
    },
  };
}

export async function addAccount({ db }: Installation, role: Role): Promise<Account & { id: string }> {
  const email = `${role}-${randomBytes(4).toString("hex")}@example.com`;
  const password = randomBytes(12).toString("hex");
  const { id } = await insertUser(db, { email, role }, await hashPassword(password));
  return { id, email, password };
}
