import { expect, it } from "vitest";
import { readSource, readSources } from "./sources";

const OWNERS = /^lib\/(queue|history|db\/backup)\//;

const OWNED = ["queue", "history"]
  .flatMap((file) => [...readSource(`prisma/${file}.prisma`).text.matchAll(/^model (\w+) \{.*?@@map\("(\w+)"\)/gms)])
  .map(([, model = "", table = ""]) => ({ model, table }));

/** The owned tables that some code names: in SQL, as a Prisma model or relation, or by the type of their rows. */
function tablesNamedIn(code: string): string[] {
  return OWNED.filter(({ model, table }) => {
    const member = model.charAt(0).toLowerCase() + model.slice(1);
    return [
      // A name that is also an English word counts only where SQL would put it.
      table.includes("_") ? `\\b${table}\\b` : `\\b(FROM|JOIN|INTO|UPDATE|TABLE)\\s+"?${table}\\b`,
      `\\.${member}\\s*\\.(find|count|create|update|upsert|delete|aggregate|groupBy)`,
      `\\b${member}: (true|\\{ (create|select|is))\\b`,
      `import [^;]*\\b${model}\\b[^;]* from "@/lib/db/client"`,
    ].some((pattern) => new RegExp(pattern).test(code));
  }).map(({ table }) => table);
}

it.each([
  ["SELECT 1 FROM a, queued_delivery", "queued_delivery"],
  ["SELECT 1 FROM a JOIN event ON true", "event"],
  ["tx.finishedDelivery.findMany()", "finished_delivery"],
  ["db.endpoint.findMany({ include: { lane: true } })", "lane"],
  ['import type { AttemptTotal, Tx } from "@/lib/db/client";', "attempt_total"],
])("sees that `%s` names %s", (code, table) => {
  expect(tablesNamedIn(code)).toEqual([table]);
});

it("finds the tables of the queue and the history named only in lib/queue and lib/history", () => {
  const outside = readSources(["lib", "app", "components"]).filter(({ path }) => !OWNERS.test(path));
  expect(outside.flatMap(({ path, text }) => tablesNamedIn(text).map((table) => `${path}: ${table}`))).toEqual([]);
});

it("finds no statement that binds more than three parameters by position", () => {
  const byPosition = readSources(["lib"]).filter(({ text }) => /\$([4-9]|\d\d)\b/.test(text));
  expect(byPosition.map(({ path }) => path)).toEqual([]);
});

it("finds an endpoint's state read only from its `state`", () => {
  const inSql = /\bdisabled_reason\b|\bdeleted_at IS\b|\bstatus (=|<>) '(en|dis)abled'/;
  const inPrisma = /\bwhere(:| =) \{[^}]*\b(deletedAt|disabledReason|status: "(en|dis)abled")/;
  const readers = readSources(["lib"]).filter(({ text }) => inSql.test(text) || inPrisma.test(text));
  expect(readers.map(({ path }) => path)).toEqual([]);
});
