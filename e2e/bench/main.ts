import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { startEmbedded } from "@/lib/db/embedded/embedded";
import { scratchFolder } from "../support/scratch";
import { backlog, neighbours } from "./backlog";
import { endpoints } from "./endpoints";
import { history } from "./history";
import type { Options } from "./report";
import { soak } from "./soak";
import { start } from "./start";
import { throughput } from "./throughput";

const SUITES: Record<string, (options: Options) => Promise<void>> = {
  throughput,
  neighbours,
  backlog,
  endpoints,
  start,
  history: (options) => history(1_000_000, options),
  "history-10x": (options) => history(10_000_000, options),
  soak,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", default: "1" } },
});
const names = positionals.length > 0 ? positionals : Object.keys(SUITES);
const scale = Number(values.scale);
if (!(scale > 0) || names.some((name) => !Object.hasOwn(SUITES, name))) {
  console.error(`Usage: npm run bench -- [--scale 0.1] [${Object.keys(SUITES).join(" ")}]`);
  process.exit(1);
}

const folder = await scratchFolder();
const database = process.env.TEST_DATABASE_URL ? null : await startEmbedded(folder.path);
process.env.TEST_DATABASE_URL ??= database?.url;
try {
  console.log(
    `${cpus().length} ${process.arch} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}, scale ${scale}\n`,
  );
  console.log("| Measure | Figure | |\n|---|---:|---|");
  for (const name of names) await SUITES[name]({ scale });
} finally {
  await database?.stop();
  await folder.remove();
}
