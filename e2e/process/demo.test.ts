import { readdir } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { apiCaller } from "../support/api";
import { folderForTest } from "../support/for-test";
import { spawnHookwell } from "../support/process";
import { eventually, statuses } from "../support/sending";

test("the demo delivers on a database of its own, and leaves nothing behind", async () => {
  const [scratch, realData] = [await folderForTest(), await folderForTest()];
  const demo = spawnHookwell(["demo"], { env: { PORT: "0", TMPDIR: scratch, HOOKWELL_DATA_DIR: realData } });
  onTestFinished(async () => void (await demo.stop()));
  const [, link = "", url = "", key = ""] = await demo.printed(/(http\S+)\s+Dashboard +(\S+).*\s+API key +(\S+)\n/);

  await eventually(async () => expect(await statuses(apiCaller(url, key))).toContain("succeeded"));
  expect(await (await fetch(link)).text()).toContain("Sign in");
  const demoFolders = async () => (await readdir(scratch)).filter((name) => name.startsWith("hookwell"));
  expect(await demoFolders()).toContainEqual(expect.stringMatching(/^hookwell-demo-/));

  expect(await demo.stop("SIGINT")).toBe(0);
  expect([await demoFolders(), await readdir(realData)]).toEqual([[], []]);
});
