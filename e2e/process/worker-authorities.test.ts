import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { certify } from "../support/certificates";
import { folderForTest } from "../support/for-test";
import { spawnHookwell } from "../support/process";
import { subscribe } from "../support/sending";
import { expectDelivered, publish, serverForTest } from "./helpers";

async function fileOf(text: string): Promise<string> {
  const path = join(await folderForTest(), "ca.pem");
  await writeFile(path, text);
  return path;
}

it.each([
  ["none", true],
  ["another", true],
  ["both", false],
] as const)("a worker with an authority of its own, under a server with %s, warns: %s", async (servers, warns) => {
  const own = (await certify("Own", { authority: true })).cert;
  const another = (await certify("Another", { authority: true })).cert;
  const trusted = { none: "", another: await fileOf(another), both: await fileOf(`${another}\n${own}`) }[servers];
  const server = await serverForTest({ env: { HOOKWELL_DISPATCH: "off", NODE_EXTRA_CA_CERTS: trusted } });
  const worker = spawnHookwell(["worker"], { env: { ...server.env, NODE_EXTRA_CA_CERTS: await fileOf(own) } });
  onTestFinished(async () => void (await worker.stop()));
  await subscribe(server.api);
  await expectDelivered(server, await publish(server));
  await worker.stop();
  expect(/"warn".*NODE_EXTRA_CA_CERTS/.test(worker.output())).toBe(warns);
});
