import fc from "fast-check";
import { expect, test } from "vitest";
import { Decimal, parseExactly } from "./long-numbers";

const marked = (json: string) => parseExactly(json, (text) => `long ${text}`);

test.each(["9007199254740992", "-820982911946154508", "0.10000000000000000001", "1e16", "1E400", "1e-400", "3e-324"])(
  "%s is kept as written",
  (text) => {
    expect([marked(text), marked(`{"a":[0,\n${text}]}`)]).toEqual([`long ${text}`, { a: [0, `long ${text}`] }]);
  },
);

test.each(["9007199254740991", "0.30000000000000004", "1.00000000000000000000", "12e3", "0e999", "5e-324"])(
  "%s is an ordinary number",
  (text) => {
    expect(marked(`[${text}]`)).toEqual([Number(text)]);
  },
);

test("all else is read as JSON.parse reads it", () => {
  const json = String.raw`{"a":1e400,"a":2,"b":1,"b":1e400,"c":"\" 1e400 \\","__proto__":1e400,"1e400":"1e400"}`;
  expect(Object.entries(marked(json) as object)).toEqual([
    ["a", 2],
    ["b", "long 1e400"],
    ["c", '" 1e400 \\'],
    ["__proto__", "long 1e400"],
    ["1e400", "1e400"],
  ]);
  expect(() => marked("{1e400:1}")).toThrow(SyntaxError);
});

test("decimals are ordered as whole numbers are, however they are written", () => {
  const whole = fc.oneof(
    fc.bigInt(-12n, 12n),
    fc.bigInt(-3n, 3n).map((n) => 10n ** 25n + n),
    fc.bigInt(-(10n ** 30n), 10n ** 30n),
  );
  const written = fc.tuple(whole, fc.nat(3), fc.boolean()).map(([value, zeros, asFraction]) => {
    const digits = String(value < 0n ? -value : value);
    const padding = "0".repeat(zeros);
    const text = asFraction ? `0.${padding}${digits}E+0${digits.length + zeros}` : `${digits}.0${padding}`;
    return { value, decimal: new Decimal(value < 0n ? `-${text}` : text) };
  });
  const property = fc.property(written, written, (a, b) => {
    expect(Math.sign(a.decimal.compare(b.decimal))).toBe(Math.sign(Number(a.value - b.value)));
    expect(a.decimal.key === b.decimal.key).toBe(a.value === b.value);
  });
  fc.assert(property, { seed: 1, numRuns: 3_000 });
});

test("a number as long as a whole event keeps its place in the order", () => {
  const [nines, zeros] = ["9".repeat(1_000_000), "0".repeat(1_000_000)];
  const rising = ["0", `1e-${nines}`, "1e-400", "1", `1.${zeros}1`, `1e${zeros}1`, nines, "1e99999999999999999998"];
  const decimals = [...rising, "1e99999999999999999999", `1e${nines}`].map((text) => new Decimal(text));
  const sorted = decimals.toReversed().sort((a, b) => a.compare(b));
  expect(sorted.map((decimal) => decimals.indexOf(decimal))).toEqual([...decimals.keys()]);
});
