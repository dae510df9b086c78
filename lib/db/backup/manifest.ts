import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { escapeIdentifier } from "pg";
import { z } from "zod";
import { OperatorError } from "@/lib/platform/operator-error";

const FILE = "manifest.json";

const manifestSchema = z.object({
  createdAt: z.string(),
  migrations: z.array(z.string()),
  /** Each comes after those it refers to. */
  tables: z.array(z.object({ name: z.string().regex(/^\w+$/), columns: z.array(z.string()), rows: z.number() })),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
  /** The installation's secret, if Hookwell generated it. One that the operator set stays with the operator. */
  secret: z.string().nullable(),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Table = Pick<Manifest["tables"][number], "name" | "columns">;

export function tableFile(folder: string, { name }: Table): string {
  return join(folder, `${name}.copy.gz`);
}

/** As COPY names a table and its columns. */
export function copyTarget({ name, columns }: Table): string {
  return `${escapeIdentifier(name)} (${columns.map(escapeIdentifier).join(", ")})`;
}

export async function writeManifest(folder: string, manifest: Manifest): Promise<void> {
  await writeFile(join(folder, FILE), JSON.stringify(manifest, null, 2), { mode: 0o600, flush: true });
}

export async function readManifest(folder: string): Promise<Manifest> {
  try {
    return manifestSchema.parse(JSON.parse(await readFile(join(folder, FILE), "utf8")));
  } catch {
    throw new OperatorError(`${folder} is not a finished backup: it has no readable ${FILE}.`);
  }
}
