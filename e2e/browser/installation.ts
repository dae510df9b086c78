import { randomBytes } from "node:crypto";
import { hashPassword } from "better-auth/crypto";
import { pino } from "pino";
import { apiCaller } from "@/e2e/support/api";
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

function withDatabase(server: Omit<Installation, "db" | "stop">, url: string, stop?: () => unknown): Installation {
  const { db, pool } = openDatabase(url, pino({ enabled: false }));
  return {
    ...server,
    db,
    async stop() {
      await pool.end();
      await stop?.();
    },
  };
}

/** The built server, on a database of its own. */
export async function startInstallation(env: Env): Promise<Installation> {
  const server = await startHookwell({ env });
  return withDatabase(server, server.env.DATABASE_URL ?? "", server.stop);
}

/**
 * What the tests of one worker share. To use a server that is already running, such as `npm run dev`,
 * set TEST_SERVER_URL, TEST_SERVER_ROOT_KEY and TEST_SERVER_DATABASE_URL.
 */
export async function sharedInstallation(): Promise<Installation> {
  const { TEST_SERVER_URL: url, TEST_SERVER_ROOT_KEY: rootKey = "", TEST_SERVER_DATABASE_URL = "" } = process.env;
  if (!url) return startInstallation({});
  return withDatabase({ url, rootKey, api: apiCaller(url, rootKey), setupUrl: undefined }, TEST_SERVER_DATABASE_URL);
}

export async function addAccount({ db }: Installation, role: Role): Promise<Account & { id: string }> {
  const email = `${role}-${randomBytes(4).toString("hex")}@example.com`;
  const password = randomBytes(12).toString("hex");
  const { id } = await insertUser(db, { email, role }, await hashPassword(password));
  return { id, email, password };
}
