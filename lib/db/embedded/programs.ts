import { execFileSync, spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { findBinaries } from "./binaries";

export interface Programs {
  /** The environment to run them in. */
  env: NodeJS.ProcessEnv;
  /** The file and arguments that run one of PostgreSQL's programs as a user it accepts. */
  command(program: "initdb" | "postgres", args: string[]): [string, string[]];
  /** Makes that user the folder's owner. */
  handOver(folder: string): void;
}

const NOBODY = 65534;

/**
 * PostgreSQL refuses to run as root, yet its files may lie under root's private home. Each of these starts it as
 * `nobody` with access to them, and neither creates a user. Containers tend to forbid the first and allow the second.
 */
const WAYS_DOWN_FROM_ROOT = [
  { owner: 0, prefix: ["unshare", "--user", `--map-user=${NOBODY}`, `--map-group=${NOBODY}`] },
  {
    owner: NOBODY,
    prefix: [
      "setpriv",
      `--reuid=${NOBODY}`,
      `--regid=${NOBODY}`,
      "--clear-groups",
      "--securebits=+no_setuid_fixup",
      "--inh-caps=+dac_override",
      "--ambient-caps=+dac_override",
    ],
  },
];

/** The programs must be run in `dataDir`. */
export async function findPrograms(dataDir: string): Promise<Programs> {
  const { paths, env } = await findBinaries(dataDir);
  if (process.getuid?.() !== 0) return { env, command: (program, args) => [paths[program], args], handOver() {} };
  const way = WAYS_DOWN_FROM_ROOT.find(({ prefix }) => spawnSync("env", [...prefix, "true"]).status === 0);
  if (!way)
    throw new Error("PostgreSQL cannot run as root here. Run Hookwell as an ordinary user, or set DATABASE_URL.");
  return {
    env,
    command: (program, args) => ["env", [...way.prefix, paths[program], ...args]],
    handOver(folder) {
      if (statSync(folder).uid !== way.owner) execFileSync("chown", ["-R", `${way.owner}:${way.owner}`, folder]);
    },
  };
}
