import { expect, test } from "vitest";
import { formatDuration, formatPercent, formatRelative } from "./format";

test.each([
  [0, "0 ms"],
  [999, "999 ms"],
  [1500, "1.5 s"],
  [90_000, "1.5 min"],
  [86_400_000, "24 h"],
  [3 * 86_400_000, "3 d"],
])("%d ms reads %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test.each([
  [-4000, "just now"],
  [1000, "just now"],
  [4000, "in 4 s"],
  [-42_000, "42 s ago"],
  [-59_700, "1 min ago"],
  [3_599_000, "in 1 h"],
  [-5 * 86_400_000, "5 d ago"],
])("%d ms from now reads %s", (offset, text) => {
  expect(formatRelative(1e12 + offset, 1e12)).toBe(text);
});

test("only a perfect rate reads 100%", () => {
  expect([1, 0.99999, 0.29].map(formatPercent)).toEqual(["100%", "99.9%", "29%"]);
});
