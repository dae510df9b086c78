import type { Pool } from "pg";
import { textArray } from "@/lib/db/sql/parameters";
import { runStatement } from "@/lib/db/sql/run-statement";
import { idTime } from "@/lib/platform/ids";
import { type Job, START_WITHIN_MS } from "./job";

/** Payloads are valid UTF-8, so they travel as text. As bytes they would come in hex, at twice the size. */
const READ = `
  SELECT id, type, tenant, convert_from(data, 'UTF8') AS json FROM event WHERE id = ANY ($1::text[]) AND data IS NOT NULL`;

const FIND_ERASED = "SELECT id FROM event WHERE id = ANY ($1::text[]) AND data IS NULL";

/** Those of the events that have a payload, by id, and a recent moment at which they all still had it. */
export async function readEvents(
  pool: Pool,
  ids: string[],
): Promise<{ events: Map<string, Job["event"]>; readAt: number }> {
  const events = new Map<string, Job["event"]>();
  let readAt = performance.now();
  if (ids.length === 0) return { events, readAt };
  const values = [textArray(ids, (id) => id)];
  for (const { id, type, tenant, json } of await runStatement<Record<"id" | "type" | "tenant" | "json", string>>(
    pool,
    READ,
    values,
  )) {
    events.set(id, { id, type, tenant, data: Buffer.from(json), createdAt: idTime(id) });
  }
  // Over a slow link, large payloads would otherwise always arrive too late to be started.
  if (performance.now() - readAt > START_WITHIN_MS / 3) {
    readAt = performance.now();
    for (const { id } of await runStatement<{ id: string }>(pool, FIND_ERASED, values)) events.delete(id);
  }
  return { events, readAt };
}
