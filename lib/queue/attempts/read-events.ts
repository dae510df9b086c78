import type { Pool } from "pg";
import { statement } from "@/lib/db/sql/statement";
import { idTime } from "@/lib/platform/ids";
import { type Job, START_WITHIN_MS } from "./job";

/** Payloads are valid UTF-8, so they travel as text. As bytes they would come in hex, at twice the size. */
const readPayloads = statement<string[], Record<"id" | "type" | "tenant" | "json", string>>(
  (p) => `
  SELECT id, type, tenant, convert_from(data, 'UTF8') AS json FROM event
  WHERE id = ANY (${p.array("text", (ids) => ids)}) AND data IS NOT NULL`,
);

const findErased = statement<string[], { id: string }>(
  (p) => `SELECT id FROM event WHERE id = ANY (${p.array("text", (ids) => ids)}) AND data IS NULL`,
);

/** Those of the events that have a payload, by id, and a recent moment at which they all still had it. */
export async function readEvents(
  pool: Pool,
  ids: string[],
): Promise<{ events: Map<string, Job["event"]>; readAt: number }> {
  const events = new Map<string, Job["event"]>();
  let readAt = performance.now();
  if (ids.length === 0) return { events, readAt };
  for (const { id, type, tenant, json } of await readPayloads(pool, ids)) {
    events.set(id, { id, type, tenant, data: Buffer.from(json), createdAt: idTime(id) });
  }
  // Over a slow link, large payloads would otherwise always arrive too late to be started.
  if (performance.now() - readAt > START_WITHIN_MS / 3) {
    readAt = performance.now();
    for (const { id } of await findErased(pool, ids)) events.delete(id);
  }
  return { events, readAt };
}
