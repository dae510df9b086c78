import { expect, test } from "vitest";
import { localPath } from "./local-path";

test("keeps a path and its query", () => {
  expect(localPath("/deliveries?status=failed&env=test")).toBe("/deliveries?status=failed&env=test");
});

test.each([
  "https://other.example/x",
  "//other.example/x",
  "/\\other.example/x",
  "/\t/other.example/x",
  "/.//other.example/x",
  "javascript:alert(1)",
  "http://[",
  ["/a", "/b"],
  null,
])("goes home instead of to %j", (wanted) => {
  expect(localPath(wanted)).toBe("/");
});
