import { MAX_NESTING, nestedTooDeeply, parseJson } from "@/lib/domain/json-body";
import { parseFilterJson } from "@/lib/schemas/filter";

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(levels - 1, inner));
}

/** No body at all counts as an empty object. */
export function parseJsonBody(bytes: Buffer): unknown {
  const body = bytes.length === 0 ? {} : parseJson(bytes);
  if (nestsDeeperThan(MAX_NESTING, body)) throw nestedTooDeeply();
  return body;
}

/** Gives a parsed body's `filter` back the digits that parsing took from it. Other fields take ordinary numbers. */
export function withExactFilter(body: unknown, bytes: Buffer): unknown {
  if (typeof body !== "object" || body === null || !("filter" in body)) return body;
  const { filter } = parseFilterJson(new TextDecoder().decode(bytes)) as typeof body;
  return { ...body, filter };
}
