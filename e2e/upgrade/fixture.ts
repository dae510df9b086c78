import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@/lib/schemas/actor";
import type { Env } from "../support/process";
import type { Sent } from "./carry-on";
import type { DataFolder } from "./data-folder";

export const FIXTURES = join(import.meta.dirname, "fixtures");

/** A call of the API, and what the release answered. */
export interface Answer {
  environment: Environment;
  method: string;
  path: string;
  request?: unknown;
  idempotencyKey?: string;
  status: number;
  body: unknown;
}

export interface Account {
  email: string;
  password: string;
}

/** The ways into the installation. A link is a path with its token. */
export interface Access {
  /** With every scope. */
  keys: Record<Environment, string>;
  /** May read the events of `tenant`, and no endpoint. */
  tenantKey: string;
  revokedKey: string;
  tenant: string;
  admin: Account & { cookie: string };
  lockedOut: Account;
  invitation: { email: string; link: string };
  passwordReset: { email: string; link: string };
  portal: { cookie: string; link: string };
}

/** The work that the release left unfinished. */
export interface Backlog {
  /** The secrets that sign for each endpoint, by the path of its URL. */
  secrets: Record<string, string[]>;
  pausedEndpointId: string;
  recoveryId: string;
  /** It was auto-disabled, and its alert is still owed. */
  disabledEndpointId: string;
  /** To publish once the rest has been sent. */
  newEvents: object[];
  /** The receiver echoed this text of the payload into a preview, and the payload was then erased. */
  erased: { eventId: string; echoed: string };
}

export interface Facts {
  madeAt: string;
  /** Sealed into every endpoint's URL. */
  receiverPort: number;
  settings: Env;
  dataFolder: DataFolder;
  access: Access;
  backlog: Backlog;
  /** What the release itself sent when it carried on from here. */
  sent: Sent[];
}

export interface Fixture extends Facts {
  name: string;
  answers: Answer[];
  dump: string;
  backupFolder: string;
}

export function fixturePaths(folder: string): Record<"facts" | "answers" | "dump" | "backup", string> {
  return {
    facts: join(folder, "facts.json"),
    answers: join(folder, "answers.jsonl"),
    dump: join(folder, "database.sql"),
    backup: join(folder, "backup"),
  };
}

export function readFixtures(): Fixture[] {
  const folders = readdirSync(FIXTURES, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => {
    const paths = fixturePaths(join(FIXTURES, name));
    const answers = readFileSync(paths.answers, "utf8").trimEnd().split("\n");
    return {
      ...(JSON.parse(readFileSync(paths.facts, "utf8")) as Facts),
      name,
      answers: answers.map((line) => JSON.parse(line)),
      dump: readFileSync(paths.dump, "utf8"),
      backupFolder: paths.backup,
    };
  });
}
