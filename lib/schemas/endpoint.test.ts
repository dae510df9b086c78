import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { createEndpointSchema, updateEndpointSchema } from "./endpoint";

test("docs/api.md has a row for each endpoint setting, and for nothing else", async () => {
  const page = await readFile(new URL("../../docs/api.md", import.meta.url), "utf8");
  const table = /^## Endpoints$.*?^\| Field \|(.*?)\n\n/ms.exec(page)?.[1] ?? "";
  const documented = [...table.matchAll(/^\| `(\w+)` \|/gm)].map(([, name]) => name);
  expect(documented.toSorted()).toEqual(Object.keys(createEndpointSchema.shape).toSorted());
});

// It fails for a setting whose `.default()` is not its last call.
test("an update gives no default to a setting that it leaves out", () => {
  expect(updateEndpointSchema.parse({})).toEqual({});
});
