import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonScanner } from "./scanner";

function scan(bytes: Buffer): void {
  const scanner = new JsonScanner(bytes);
  scanner.skipValue(128);
  scanner.finish();
}

function passes(read: () => unknown): boolean {
  try {
    read();
    return true;
  } catch {
    return false;
  }
}

function expectAgreement(texts: string[]): void {
  const valid = texts.map((text) => Buffer.from(text)).filter((bytes) => passes(() => JSON.parse(String(bytes))));
  const passed = texts.map((text) => Buffer.from(text)).filter((bytes) => passes(() => scan(bytes)));
  expect(passed.map(String)).toEqual(valid.map(String));
  expect(valid.length).toBeGreaterThan(texts.length / 50);
  expect(valid.length).toBeLessThan(texts.length);
}

const piece = fc.constantFrom(
  ...'{}[]",:\\/ \t\n\r\f\0\x1f\x7f\u00a0-+.019eEubxé',
  ...["", "true", "false", "null", "nul", '"a"', '"a":', "\\u00e9", "\\u00g9", "1e5", "NaN"],
);

test("short runs of JSON's pieces pass exactly when they parse", () => {
  const runs = fc.sample(fc.array(piece, { maxLength: 4 }), { seed: 3, numRuns: 10_000 }).map((run) => run.join(""));
  expectAgreement(runs.flatMap((run) => [run, `"${run}"`, `[1${run}]`]));
});

test("edited documents pass exactly when they parse", () => {
  const edit = fc.tuple(fc.json({ maxDepth: 3, stringUnit: "binary" }), fc.nat(), fc.nat(2), piece);
  expectAgreement(
    fc.sample(edit, { seed: 5, numRuns: 5_000 }).map(([text, place, cut, put]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + put + text.slice(at + cut);
    }),
  );
});

test("a fault's position is counted in characters", () => {
  expect(() => scan(Buffer.from('\uFEFF{"é":1,}'))).toThrow("not valid JSON (at position 7)");
});
