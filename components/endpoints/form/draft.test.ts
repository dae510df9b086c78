import fc from "fast-check";
import { expect, test } from "vitest";
import { createEndpointSchema, type Endpoint } from "@/lib/schemas/endpoint";
import { formatDelays, parseDelays } from "./delays";
import { type Draft, editsBetween, findFaults, toDraft, toInput } from "./draft";

const url = "https://example.com/hooks";

test("delays are read back exactly as they were written", () => {
  const delays = fc.array(fc.oneof(fc.integer({ min: 1, max: 604_800 }), fc.constantFrom(60, 3600, 86_400)));
  fc.assert(
    fc.property(delays, (seconds) => {
      expect(parseDelays(formatDelays(seconds))).toEqual(seconds);
    }),
    { seed: 1 },
  );
});

test("delays are read as people type them", () => {
  expect(parseDelays(" 45, 5 min,1.5h , 1d,")).toEqual([45, 300, 5400, 86_400]);
});

test("an untouched form asks for the API's defaults", () => {
  expect(toInput(toDraft({ url }))).toEqual(createEndpointSchema.parse({ url }));
});

test("only what was edited is sent, and a cleared limit becomes null", () => {
  const stored: Partial<Endpoint> = {
    url: `${url}?token=****`,
    headers: { "X-Api-Key": "****" },
    filter: { total: { $gt: 1 } },
    retryPolicy: { delaysSeconds: [61, 7200] },
    rateLimitPerSecond: 0.5,
  };
  const before = toDraft(stored);
  expect(editsBetween(before, before)).toEqual({});
  const after = { ...before, rateLimitPerSecond: " ", autoDisableAfter: "", filter: null };
  expect(editsBetween(before, after)).toEqual({ rateLimitPerSecond: null, autoDisableAfter: null, filter: null });
});

test("a filter's long numbers are shown as digits, and a change to the last one is sent", () => {
  const before = toDraft({ url, filter: { id: { $numberDecimal: "820982911946154508" } } });
  expect(before.filter).toBe('{\n  "id": 820982911946154508\n}');
  const after = { ...before, filter: '{"id": 820982911946154509}' };
  expect(findFaults(after)).toEqual({});
  expect(editsBetween(before, after)).toEqual({ filter: { id: { $numberDecimal: "820982911946154509" } } });
});

const header = (name: string, key = 0) => ({ key, name, value: "x" });

test.each<[Partial<Draft>, string, string]>([
  [{ eventTypes: "order.paid, inv*" }, "eventTypes", "inv* must be an event type"],
  [{ eventTypes: " , " }, "eventTypes", "at least one type"],
  [{ filter: "{total: 1}" }, "filter", "Must be a query object"],
  [{ filter: '{"name": {"$regex": "a"}}' }, "filter", "$regex"],
  [{ retryPolicy: "custom", delays: "5 weeks" }, "retryPolicy", "such as 30s"],
  [{ rateLimitPerSecond: "fast" }, "rateLimitPerSecond", "empty for no limit"],
  [{ autoDisableAfter: "0" }, "autoDisableAfter", "whole number from 1"],
  [{ headers: [header("Webhook-Signature")] }, "headers", "Webhook-Signature"],
  [{ headers: [header("X-A"), header("X-A", 1)] }, "headers", "X-A is given twice"],
])("%j is a fault in %s", (changes, field, words) => {
  expect(findFaults({ ...toDraft({ url }), ...changes })).toEqual({ [field]: expect.stringContaining(words) });
});
