import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { runTool } from "./run.js";

/** @returns {string | undefined} */
export function chromiumOnPath() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser"].flatMap((name) => folders.map((folder) => join(folder, name)));
  // Ubuntu puts a script under these names that only says how to install a snap.
  return paths.find((path) => existsSync(path) && spawnSync(path, ["--version"]).status === 0);
}

export const browser = {
  title: "Installing Chromium",
  async isDone() {
    if (chromiumOnPath()) return true;
    const { chromium } = await import("@playwright/test");
    return existsSync(chromium.executablePath());
  },
  run() {
    if (process.getuid() === 0 && existsSync("/etc/debian_version")) {
      spawnSync("apt-get", ["update"], { stdio: "inherit" });
      spawnSync("apt-get", ["install", "-y", "--no-install-recommends", "chromium"], { stdio: "inherit" });
    }
    if (!chromiumOnPath()) runTool("playwright", ["install", "chromium"]);
  },
};
