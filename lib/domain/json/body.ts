import { Refusal } from "@/lib/schemas/errors";

export const MAX_NESTING = 128;

/** Drops a byte-order mark. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parseJson(bytes: Buffer): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a secret.
    const position = error instanceof SyntaxError && /at position (\d+)/.exec(error.message);
    throw notJson(position ? Number(position[1]) : undefined);
  }
}

export function notJson(position?: number): Refusal {
  const where = position === undefined ? "" : ` (at position ${position})`;
  return new Refusal("invalid_request", `The request body is not valid JSON${where}. Send one JSON object, in UTF-8.`);
}

export function nestedTooDeeply(): Refusal {
  return new Refusal("invalid_request", `The request body is nested more than ${MAX_NESTING} levels deep. Flatten it.`);
}
