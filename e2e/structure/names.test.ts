import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { readSource, readSources } from "./sources";

const EXPORTED = /^export (?:async )?(?:function\*?|const|class|interface|type) (\w+)/gm;

it("finds each name in lib exported by one file", () => {
  const files = new Map<string, Set<string>>();
  // The client's names are public, and follow the API.
  for (const { path, text } of readSources(["lib"]).filter(({ path }) => !path.startsWith("lib/client/"))) {
    for (const [, name = ""] of text.matchAll(EXPORTED)) files.set(name, (files.get(name) ?? new Set()).add(path));
  }
  expect(files.size).toBeGreaterThan(0);
  expect([...files].filter(([, paths]) => paths.size > 1).map(([name, paths]) => `${name}: ${[...paths]}`)).toEqual([]);
});

it("finds every source path that the manual and the schema name", () => {
  const pages = [
    ...readSources(["docs", "prisma"], /\.(md|prisma)$/),
    ...["README.md", "CONTRIBUTING.md"].map(readSource),
  ];
  const named = pages.flatMap(({ path: page, text }) =>
    [...text.matchAll(/(?<=[` ])(?:lib|components|e2e)\/[\w./-]*\w/g)].map(([path]) => ({ page, path })),
  );
  expect(named).not.toEqual([]);
  expect(named.filter(({ path }) => !existsSync(join(PACKAGE_ROOT, path)))).toEqual([]);
});
