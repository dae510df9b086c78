import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderForTest } from "@/e2e/support/for-test";
import { loadEnvFile } from "./env-file";

async function load(content: string | Buffer, env: Record<string, string> = {}): Promise<Record<string, string>> {
  const folder = await folderForTest();
  await writeFile(join(folder, ".env"), content);
  loadEnvFile(join(folder, ".env"), env);
  return env;
}

it("reads a file as editors save it, and lets the environment win", async () => {
  const text = '\uFEFFPORT = 4001\r\n# note\r\nexport CRON_SECRET="a$b#c" # why\r\nHOST=0.0.0.0';
  expect(await load(text, { HOST: "::1" })).toEqual({ PORT: "4001", CRON_SECRET: "a$b#c", HOST: "::1" });
});

it("refuses UTF-16, in which it would find no setting", async () => {
  await expect(load(Buffer.from("\uFEFFPORT=4001", "utf16le"))).rejects.toThrow("Save it as UTF-8");
});

it("refuses a certificate file that Node would not read", async () => {
  await expect(load("NODE_EXTRA_CA_CERTS=ca.pem")).rejects.toThrow("Set it in the environment");
});
