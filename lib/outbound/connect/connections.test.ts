import { expect, test, vi } from "vitest";
import { forThisTest } from "@/e2e/support/for-test";
import { startReceiver } from "@/e2e/support/receiver";
import { testSender } from "@/e2e/support/sender";

vi.mock("@/lib/platform/open-files", () => ({ openFileLimit: () => 15 }));

test("under a low limit on open files, the connections that were idle longest make way", async () => {
  const receivers = await Promise.all([1, 2, 3].map(() => forThisTest(startReceiver())));
  const send = testSender();
  for (const { url } of receivers) await send(url);
  await vi.waitFor(() => expect(receivers[0]?.sockets.size).toBe(0), { timeout: 30_000 });
  expect(receivers.map(({ sockets }) => sockets.size)).toEqual([0, 1, 1]);
  for (const { url } of receivers) expect((await send(url)).statusCode).toBe(200);
});
