import { defineConfig } from "@playwright/test";
import { chromiumOnPath } from "./bin/setup/browser.js";

export default defineConfig({
  testDir: "e2e/browser",
  globalSetup: "./e2e/support/global-setup.ts",
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromiumOnPath() },
  },
});
