import { Refusal } from "@/lib/schemas/errors";

const MAX_NESTING = 128;
/** Drops a byte-order mark. */
const utf8 = new TextDecoder("utf-8", { fatal: true });

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeperThan(levels - 1, inner));
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a secret.
    const position = error instanceof SyntaxError && /at position \d+/.exec(error.message);
    const where = position ? ` (${position[0]})` : "";
    throw new Refusal("invalid_request", `The request body is not valid JSON${where}. Send one JSON object, in UTF-8.`);
  }
}

/** No body at all counts as an empty object. */
export function parseJsonBody(bytes: Buffer): unknown {
  const body = bytes.length === 0 ? {} : parse(bytes);
  if (nestsDeeperThan(MAX_NESTING, body)) {
    throw new Refusal(
      "invalid_request",
      `The request body is nested more than ${MAX_NESTING} levels deep. Flatten it.`,
    );
  }
  return body;
}
