import { MAX_NESTING, nestedTooDeeply, parseJson } from "@/lib/domain/json-body";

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
