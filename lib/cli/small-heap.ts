import { setFlagsFromString } from "node:v8";

const YOUNG_LIMIT = "--max-semi-space-size";
/** Otherwise glibc keeps freed memory for each of V8's threads, about 50 MB in all under large payloads. */
const ONE_ARENA = { MALLOC_ARENA_MAX: "1" };

/** In Node 22.15 and later. Earlier versions keep their young generation small without being asked. */
type Replaceable = { execve?(file: string, args: string[], env: NodeJS.ProcessEnv): never };

/**
 * V8 sizes its heap by the machine's memory, and on a large machine lets garbage double a worker's size. The young
 * generation can be limited only at launch, so this may start the program again in place, with the same process id.
 * Call it before anything is opened.
 */
export function keepHeapSmall(): void {
  const { execPath, execArgv, argv, env } = process;
  const limited = [...execArgv, env.NODE_OPTIONS].join(" ").includes(YOUNG_LIMIT);
  // A process manager's channel would not survive the restart.
  if (!limited && !process.connected) {
    const args = [execPath, ...execArgv, `${YOUNG_LIMIT}=8`, ...argv.slice(1)];
    (process as Replaceable).execve?.(execPath, args, { ...ONE_ARENA, ...env });
  }
  setFlagsFromString("--heap-growing-percent=30");
}
