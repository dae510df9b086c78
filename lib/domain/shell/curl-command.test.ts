import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { curlCommand } from "./curl-command";

/** The arguments that a real shell would hand to curl. */
function argumentsOf(command: string): string[] {
  const script = `curl() { printf '%s\\0' "$@"; }\n${command}`;
  return execFileSync("/bin/sh", ["-c", script], { encoding: "utf8" }).split("\0").slice(0, -1);
}

test("every text reaches curl unchanged", () => {
  const text = fc.string({ unit: fc.constantFrom(..."'\"\\$`!*~ \n@é#z") });
  fc.assert(
    fc.property(text, text, text, (url, value, body) => {
      expect(argumentsOf(curlCommand({ method: "POST", url, headers: { A: value }, body }))).toEqual([
        "-X",
        "POST",
        url,
        "-H",
        "Content-Type: application/json",
        "-H",
        `A: ${value}`,
        "--data-raw",
        body,
      ]);
    }),
    { seed: 7, numRuns: 30 },
  );
});
