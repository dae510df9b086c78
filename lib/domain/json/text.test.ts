import fc from "fast-check";
import { expect, test } from "vitest";
import { indentJson, tokenizeJson } from "./text";

test("digits, key order and escapes survive", () => {
  expect(indentJson('{"z":1,"10":2,"2":3,"id":9007199254740993,"p":1.10,"s":"\\u0000\\ud800"}')).toBe(
    '{\n  "z": 1,\n  "10": 2,\n  "2": 3,\n  "id": 9007199254740993,\n  "p": 1.10,\n  "s": "\\u0000\\ud800"\n}',
  );
});

test("any JSON is indented as JSON.stringify would, and its tokens join to the same text", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      const indented = indentJson(JSON.stringify(value));
      expect(indented).toBe(JSON.stringify(value, null, 2));
      expect(tokenizeJson(indented).reduce((joined, token) => joined + token.text, "")).toBe(indented);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a key is told from a string", () => {
  const tokens = tokenizeJson('{"a": ["b:", -1, null]}').filter(({ kind }) => kind !== "other");
  expect(tokens.map(({ kind }) => kind)).toEqual(["key", "string", "literal", "literal"]);
});
