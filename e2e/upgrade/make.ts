import assert from "node:assert/strict";
import { randomBytes, randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { Command } from "commander";
import { scopeSchema } from "@/lib/schemas/actor";
import { scratchFolder } from "../support/scratch";
import { Transcript } from "./answers";
import { carryOn } from "./carry-on";
import { describeDataFolder, runningIn } from "./data-folder";
import { inspecting, writeDump } from "./dump";
import { type Facts, FIXTURES, fixturePaths } from "./fixture";
import { admitPeople } from "./people";
import { startReceiverAt } from "./receiver";
import { Release } from "./release";
import { Traffic, troubledReplies } from "./traffic";

const program = new Command("npm run fixture --")
  .description("Runs a release, and keeps what it wrote as a fixture for the upgrade test")
  .argument("<checkout>", "a built checkout of the release")
  .argument("<name>", "the fixture's folder: the release's version")
  .parse();
const [root, destination] = [resolve(program.args[0]), join(FIXTURES, program.args[1])];
if (!existsSync(join(root, ".next/BUILD_ID"))) program.error(`${root} is not built. Run \`npm run build\` there.`);
if (existsSync(destination)) program.error(`${destination} exists, and a release's fixture is never made again.`);

// Below the ports that systems hand out as free ones, so no other test can be given it.
const receiverPort = randomInt(20_000, 30_000);
let troubled = true;
const receiver = await startReceiverAt(receiverPort, (...exchange) => (troubled ? troubledReplies(...exchange) : 200));
const scratch = await scratchFolder();
const [dataDir, draft] = [join(scratch.path, "data"), join(scratch.path, "fixture")];
const settings = {
  HOOKWELL_ROOT_KEY: `hw_live_${randomBytes(20).toString("hex")}`,
  // The names of cookies depend on it.
  HOOKWELL_PUBLIC_URL: `https://127.0.0.1:${receiverPort}`,
  HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8",
  HOOKWELL_RETENTION_DAYS: "36500",
};
const release = new Release(root, scratch.path, { ...settings, HOOKWELL_DATA_DIR: dataDir });

try {
  const first = await release.serve("on");
  const keyFor = (name: string) =>
    release.run(["key", "create", "--environment", name, "--scopes", ...scopeSchema.options]);
  const keys = { live: keyFor("live"), test: keyFor("test") };
  const transcript = new Transcript(keys);
  const access = await admitPeople(release, first, keys, transcript);
  const { api, backlog } = await new Traffic(first.api, receiver, transcript, keys).leaveBacklog(release);
  await transcript.readEverything(api, backlog.recoveryId);

  const paths = fixturePaths(draft);
  const madeAt = new Date().toISOString();
  await mkdir(draft);
  release.run(["backup", paths.backup]);
  const dump = await inspecting(await runningIn(dataDir), (client) => writeDump(client, release.migrations()));
  const dataFolder = await describeDataFolder(dataDir);
  await release.stop();

  troubled = false;
  receiver.requests.length = 0;
  const sent = await carryOn((await release.serve("on")).api, receiver, { access, backlog });
  const facts: Facts = { madeAt, receiverPort, settings, dataFolder, access, backlog, sent };
  const files = {
    [paths.dump]: dump,
    [paths.facts]: `${JSON.stringify(facts, null, 2)}\n`,
    [paths.answers]: transcript.answers.map((answer) => `${JSON.stringify(answer)}\n`).join(""),
  };
  for (const [path, text] of Object.entries(files)) {
    for (const local of [`${hostname()}:`, scratch.path, root])
      assert.ok(!text.includes(local), `${path} has ${local}`);
    await writeFile(path, text);
  }
  await cp(draft, destination, { recursive: true });
  console.log(`Made ${destination}`);
} finally {
  await release.stop();
  await receiver.close();
  await scratch.remove();
}
