import { describe, test } from "vitest";
import { FAULT_KINDS } from "./plan";
import { runChaos } from "./run";

describe.concurrent("a short chaos run", { timeout: 300_000 }, () => {
  test("loses nothing through every kind of fault", async ({ expect }) => {
    // This seed deals the kills and the long freeze early, so the other faults fill the wait for their take-overs.
    const report = await runChaos({ seed: 1351, events: 6_000, faults: FAULT_KINDS.length });
    expect(report).toMatchObject({ accepted: 6_000, violations: [] });
    expect(report.succeeded).toBeGreaterThan(6_000);
    expect(report.failed).toBeGreaterThan(0);
    expect(report.cancels).toBeGreaterThan(0);
    expect(report.erasures).toBeGreaterThan(0);
  });

  test("repeats nothing, and sends nothing that was withdrawn, without faults", async ({ expect }) => {
    const report = await runChaos({ seed: 2, events: 2_000, faults: 0 });
    expect(report).toMatchObject({ accepted: 2_000, excusedRepeats: 0, violations: [] });
  });

  test("fails on a planted loss", async ({ expect }) => {
    const { violations } = await runChaos({ seed: 3, events: 300, faults: 0, plantLoss: true });
    expect(violations.filter(({ kind }) => kind === "lost")).toHaveLength(1);
  });
});
