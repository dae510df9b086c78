import { expect, it } from "vitest";
import { senderForTest, testMessage, testSpec } from "@/e2e/support/sender";
import { reproduction } from "./reproduction";

it("shows each header that the target adds to every request, and masks the secret ones", () => {
  const spec = testSpec("https://shop.test/hooks", { headers: { "X-Token": "hunter2-hunter2" } });
  const target = senderForTest().prepare(spec);
  target.headers.push(["webhook-region", "north"], ["webhook-key", "a-later-secret"]);
  target.sensitive.push("a-later-secret");
  const script = reproduction(spec, target, testMessage());
  for (const header of ["webhook-region: north", "webhook-key: ****", "X-Token: ****"])
    expect(script).toContain(header);
  expect(script).not.toMatch(/hunter2|later-secret|user-agent/);
});
