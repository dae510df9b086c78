import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { join } from "node:path";
import { PACKAGE_ROOT } from "./package-root";

const FROM_SOURCES = import.meta.url.endsWith(".ts");

/** Runs a module of `lib` as a process. The module must be one of the bundle's entry points. */
export function forkModule(name: string, options: ForkOptions): ChildProcess {
  return fork(join(PACKAGE_ROOT, FROM_SOURCES ? `lib/${name}.ts` : `dist/${name}.js`), {
    cwd: PACKAGE_ROOT,
    execArgv: FROM_SOURCES ? ["--import", "tsx"] : [],
    ...options,
  });
}

/** The process's first message from now on, or `null` if it ends without one. */
export function firstMessage<T>(child: ChildProcess): Promise<T | null> {
  return new Promise((resolve) => {
    const ended = () => resolve(null);
    child.once("disconnect", ended).on("error", ended);
    child.once("message", (message) => {
      child.off("disconnect", ended).off("error", ended);
      resolve(message as T);
    });
  });
}

/** Closes the channel, which tells the process to finish, and waits until it has. */
export async function dismiss(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = new Promise((resolve) => child.once("exit", resolve));
  if (child.connected) child.disconnect();
  await exited;
}
