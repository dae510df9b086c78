import { execFileSync } from "node:child_process";

/** Output goes to standard error, which leaves standard output to the command that was asked for. */
export function run(program, args, env = {}) {
  execFileSync(program, args, { stdio: ["ignore", 2, 2], env: { ...process.env, ...env } });
}

export function runTool(name, args, env) {
  run(process.execPath, [`node_modules/.bin/${name}`, ...args], env);
}
