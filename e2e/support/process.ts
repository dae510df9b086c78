import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/lib/platform/free-port";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { apiCaller, type CallApi } from "./api";
import { createDatabase } from "./database";
import { scratchFolder } from "./scratch";

/** Settings by name. An empty value unsets one. */
export type Env = Record<string, string>;

export interface CommandOptions {
  env?: Env;
  stdin?: string;
  cwd?: string;
}

export interface Command {
  child: ChildProcess;
  /** Standard output and error so far. */
  output(): string;
  /** Fails, quoting the output, if the process ends without having printed it. */
  printed(pattern: RegExp): Promise<RegExpMatchArray>;
  /** The exit code, or `null` after a fatal signal. */
  exited: Promise<number | null>;
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export interface Finished {
  code: number | null;
  output: string;
}

export interface Server extends Command {
  url: string;
  rootKey: string;
  api: CallApi;
  /** Its settings, with which a worker or another server can join it. */
  env: Env;
  /** The first-admin link, if it printed one. */
  setupUrl: string | undefined;
  /** Runs another `hookwell` command with its settings. */
  run(args: string[], options?: CommandOptions): Promise<Finished>;
}

/** Starts the built `hookwell` command, away from the developer's own settings and `.env`. */
export function spawnHookwell(args: string[], options?: CommandOptions): Command {
  return spawnScript("bin/hookwell.js", args, options);
}

function spawnScript(script: string, args: string[], options: CommandOptions = {}): Command {
  const { env, stdin, cwd = import.meta.dirname } = options;
  const child = spawn(process.execPath, [join(PACKAGE_ROOT, script), ...args], {
    cwd,
    env: { PATH: process.env.PATH, NODE_ENV: "production", ...env },
  });
  child.stdin.on("error", () => {}).end(stdin);
  let output = "";
  let ended = false;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
  }
  const exited = once(child, "close").then(([code]) => {
    ended = true;
    return code;
  });
  return {
    child,
    exited,
    output: () => output,
    async printed(pattern) {
      while (!ended && !pattern.test(output)) await sleep(20);
      const match = output.match(pattern);
      if (!match) throw new Error(`${script} ended without printing ${pattern}:\n${output}`);
      return match;
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

export async function runHookwell(args: string[], options?: CommandOptions): Promise<Finished> {
  const command = spawnHookwell(args, options);
  return { code: await command.exited, output: command.output() };
}

/** The real server on a free port. Unless `env` names a database or a data folder, it gets a database of its own. */
export async function startHookwell({ env: given = {}, cwd }: CommandOptions = {}): Promise<Server> {
  const database = given.DATABASE_URL || given.HOOKWELL_DATA_DIR ? null : await createDatabase();
  const env = {
    PORT: "0",
    HOOKWELL_ROOT_KEY: `hw_live_${randomBytes(20).toString("hex")}`,
    HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8",
    ...(database && { DATABASE_URL: database.url, HOOKWELL_SECRET: randomBytes(32).toString("hex") }),
    ...given,
  };
  const command = spawnHookwell(["serve"], { env, cwd });
  const [, url = ""] = await command.printed(/is ready at (\S+)\n/);
  let dropped: Promise<void> | undefined;
  return {
    ...command,
    url,
    env,
    rootKey: env.HOOKWELL_ROOT_KEY,
    api: apiCaller(url, env.HOOKWELL_ROOT_KEY),
    setupUrl: command.output().match(/first admin at (\S+)/)?.[1],
    run: (args, options) => runHookwell(args, { ...options, env: { ...env, ...options?.env } }),
    async stop(signal) {
      const code = await command.stop(signal);
      dropped ??= database?.drop();
      await dropped;
      return code;
    },
  };
}

/** The built app under `next start`, in a folder of its own whose `.env` is `envFile`. Resolves once it listens. */
export async function startNext(env: Env, envFile = ""): Promise<Command & { url: string }> {
  const folder = await scratchFolder();
  for (const name of [".next", "next.config.js", "node_modules", "package.json"]) {
    await symlink(join(PACKAGE_ROOT, name), join(folder.path, name));
  }
  await writeFile(join(folder.path, ".env"), envFile);
  const port = String(await freePort());
  const command = spawnScript("node_modules/next/dist/bin/next", ["start", "-H", "127.0.0.1", "-p", port], {
    cwd: folder.path,
    env: { NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  const exited = command.exited.finally(folder.remove);
  await command.printed(/Ready in/);
  return {
    ...command,
    url: `http://127.0.0.1:${port}`,
    exited,
    stop: (signal) => command.stop(signal).then(() => exited),
  };
}
