import { MAX_NESTING, nestedTooDeeply, parseJson } from "@/lib/domain/json/body";
import { parseFilterJson, toFilterJson } from "@/lib/schemas/filter";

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

/** JSON for an endpoint or a page of them. Only `filter` has long numbers: a header may merely look like one. */
export function toEndpointJson(reply: unknown): string {
  const members = Object.entries(reply as object).filter(([, value]) => value !== undefined);
  return `{${members.map(([name, value]) => `${JSON.stringify(name)}:${memberJson(name, value)}`)}}`;
}

function memberJson(name: string, value: unknown): string {
  if (name === "data" && Array.isArray(value)) return `[${value.map(toEndpointJson)}]`;
  return name === "filter" ? toFilterJson(value) : JSON.stringify(value);
}
