import { spawnSync } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { publishOne } from "../support/calls";
import { type CommandOptions, type Server, startHookwell } from "../support/process";
import { eventually, statuses } from "../support/sending";

/** A real server that stops with the test. */
export async function serverForTest(options?: CommandOptions): Promise<Server> {
  const server = await startHookwell(options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}

export async function publish(server: Server, data: unknown = {}): Promise<string> {
  return (await publishOne(server.api, { type: "invoice.paid", data })).id;
}

export async function expectDelivered({ api }: Server, eventId: string): Promise<void> {
  await eventually(async () => expect(await statuses(api, `eventId=${eventId}`)).toEqual(["succeeded"]));
}

/** A zombie, which still has its pid, does not count. */
export function isRunning(pid: number): boolean {
  return /^\s*[^Z\s]/.test(String(spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout));
}
