import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { apiCaller, type CallApi } from "../support/api";
import type { Env } from "../support/process";

/** A worker stores its machine's name with every attempt. */
const ANOTHER_HOST_NAME = `
  import os from "node:os";
  import { syncBuiltinESMExports } from "node:module";
  os.hostname = () => "fixture";
  syncBuiltinESMExports();`;

export interface ReleasedServer {
  url: string;
  publicUrl: string;
  api: CallApi;
  /** What it has printed so far. */
  lines: string[];
}

/** A built checkout of a release, on one data folder. */
export class Release {
  private running: ((signal: NodeJS.Signals) => Promise<unknown>) | undefined;
  private readonly bin: string;
  private readonly options: { cwd: string; env: NodeJS.ProcessEnv };

  constructor(
    private readonly root: string,
    cwd: string,
    private readonly settings: Env,
  ) {
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(ANOTHER_HOST_NAME)}`;
    this.bin = join(root, "bin/hookwell.js");
    this.options = { cwd, env: { PATH: process.env.PATH, NODE_ENV: "production", NODE_OPTIONS, ...settings } };
  }

  run(args: string[], input?: string): string {
    return execFileSync(process.execPath, [this.bin, ...args], { ...this.options, input, encoding: "utf8" }).trim();
  }

  async serve(dispatch: "on" | "off"): Promise<ReleasedServer> {
    const child = spawn(process.execPath, [this.bin, "serve"], {
      ...this.options,
      env: { ...this.options.env, PORT: "0", HOOKWELL_DISPATCH: dispatch },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "close");
    this.running = (signal) => {
      child.kill(signal);
      return exited;
    };
    const lines: string[] = [];
    const url = await new Promise<string>((resolve, reject) => {
      void exited.then(() => reject(new Error(`The release did not start:\n${lines.join("\n")}`)));
      createInterface(child.stdout).on("line", (line) => {
        lines.push(line);
        if (line.includes(" is ready at ")) resolve(line.split(" is ready at ")[1]);
      });
    });
    const { HOOKWELL_PUBLIC_URL: publicUrl, HOOKWELL_ROOT_KEY: rootKey } = this.settings;
    return { url, publicUrl, lines, api: apiCaller(url, rootKey) };
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    await this.running?.(signal);
  }

  migrations(): string[] {
    const folder = join(this.root, "prisma/migrations");
    const scripts = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".sql"));
    return scripts.sort().map((path) => readFileSync(join(folder, path), "utf8"));
  }

  /** The id by which the dashboard's pages call a server action. */
  actionId(name: string): string {
    const manifest = readFileSync(join(this.root, ".next/server/server-reference-manifest.json"), "utf8");
    const actions = Object.entries<{ exportedName: string }>(JSON.parse(manifest).node);
    const [id] = actions.find(([, { exportedName }]) => exportedName === name) ?? [];
    if (!id) throw new Error(`The release has no server action ${name}`);
    return id;
  }
}
