import { startHookwell } from "../support/process";
import { scratchFolder } from "../support/scratch";
import { row } from "./report";

export async function start(): Promise<void> {
  const folder = await scratchFolder();
  for (const name of ["First", "Second"]) {
    const began = performance.now();
    const server = await startHookwell({ env: { HOOKWELL_DATA_DIR: folder.path } });
    if ((await server.api("GET", "/api/health")).status !== 200) throw new Error(server.output());
    row(`${name} start with the embedded database: ready`, (performance.now() - began) / 1000, "s");
    await (await fetch(`${server.url}/login`)).text();
    row(`${name} start with the embedded database: first page`, (performance.now() - began) / 1000, "s");
    await server.stop();
  }
  await folder.remove();
}
