import { expect, onTestFinished, test } from "vitest";
import { runHookwell, spawnHookwell } from "../support/process";
import { SECRET, testSender } from "../support/sender";

test("listen verifies and prints what it gets, refuses another secret, and stops cleanly", async () => {
  const listener = spawnHookwell(["listen", "--port", "0", "--secret", SECRET, "--status", "202"]);
  onTestFinished(async () => void (await listener.stop()));
  const [, url = ""] = await listener.printed(/Listening on (\S+)\n/);
  const send = testSender();

  expect((await send(url)).statusCode).toBe(202);
  await listener.printed(/invoice\.paid evt_1 attempt 1: verified, answered 202\n\{"total":"12,50 €"\}/);

  const secrets = [{ value: `whsec_${btoa("x".repeat(24))}`, createdAt: 0, expiresAt: null }];
  expect((await send(url, { secrets }, { body: Buffer.from("\u001b[2Jwiped") })).cause).toBe("auth_rejected");
  await listener.printed(/refused \(No matching signature found\), answered 401\n\uFFFD\[2Jwiped/);
  expect(await listener.stop()).toBe(0);
});

test("listen names a secret that is not one", async () => {
  expect(await runHookwell(["listen", "--port", "0", "--secret", "hunter2"])).toEqual({
    code: 1,
    output: expect.stringContaining("--secret must be"),
  });
});
