import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { checkIdempotencyKey } from "@/lib/services/idempotency";
import { Intents } from "./intents";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a request on its way is not sent again, while a different one is", () => {
  const intents = new Intents();
  const key = intents.begin("replay a");
  expect(intents.begin("replay a")).toBeNull();
  expect(intents.begin("replay b")).not.toBeOneOf([null, key]);
  expect(() => checkIdempotencyKey(key ?? "")).not.toThrow();
});

test("a second click just after the answer repeats the key, and a later one is a new wish", () => {
  const intents = new Intents();
  const key = intents.begin("replay");
  intents.end("replay", true);
  vi.advanceTimersByTime(300);
  expect(intents.begin("replay")).toBe(key);
  intents.end("replay", true);
  vi.advanceTimersByTime(2_000);
  expect(intents.begin("replay")).not.toBeOneOf([null, key]);
});

test("another try after a failure repeats the key, however much later", () => {
  const intents = new Intents();
  const key = intents.begin("replay");
  intents.end("replay", false);
  vi.advanceTimersByTime(600_000);
  expect(intents.begin("replay")).toBe(key);
});
