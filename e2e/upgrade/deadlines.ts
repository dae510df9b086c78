// A fixture has to pass for years, so each of its deadlines is put off by its age, before today's code sees it.
// What had run out when it was made has still run out, and no other value is touched.
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { type DumpedTable, editDump } from "./dump";

type PutOff = (value: string, byMs: number) => string;

const time: PutOff = (value, byMs) => new Date(Date.parse(value) + byMs).toISOString();
const overlapEnds: PutOff = (value, byMs) => value.replace(/(?<="expiresAt":)\d+/g, (at) => String(Number(at) + byMs));

const DEADLINES: Record<string, PutOff | undefined> = {
  "auth_session.expires_at": time,
  "pass.expires_at": time,
  "password_try.resets_at": time,
  "idempotency_key.created_at": time,
  "endpoint.secrets": overlapEnds,
};

function renewRows({ name, columns, rows }: DumpedTable, ageMs: number): string {
  const renew = (value: string, index: number) => DEADLINES[`${name}.${columns[index]}`]?.(value, ageMs) ?? value;
  return rows.replace(/[^\n]+/g, (row) => row.split("\t").map(renew).join("\t"));
}

export function renewDump(dump: string, ageMs: number): string {
  return editDump(dump, (table) => renewRows(table, ageMs));
}

export async function renewBackup(original: string, copy: string, ageMs: number): Promise<void> {
  await cp(original, copy, { recursive: true });
  for (const table of JSON.parse(await readFile(join(copy, "manifest.json"), "utf8")).tables) {
    const file = join(copy, `${table.name}.copy.gz`);
    await writeFile(file, gzipSync(renewRows({ ...table, rows: gunzipSync(await readFile(file)).toString() }, ageMs)));
  }
}
