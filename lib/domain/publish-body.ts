const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
const OPENS = [0x5b, 0x7b] as const;
const CLOSES = [0x5d, 0x7d] as const;

/** Where one event lies in a request's bytes. */
export interface EventSpan {
  bytes: number;
  /** Repeated names count twice, unlike in the parsed object. */
  memberCount: number;
  data: Buffer;
}

export interface BodyOutline {
  events: EventSpan[];
  /** The deepest nesting inside any event's members. */
  nesting: number;
}

function isData(body: Buffer, start: number, end: number): boolean {
  const name = body.toString("latin1", start, end + 1);
  return name === '"data"' || (name.includes("\\") && name.replace(/\\u([\da-f]{4})/gi, decodeEscape) === '"data"');
}

function decodeEscape(_escape: string, hex: string): string {
  return String.fromCharCode(Number.parseInt(hex, 16));
}

function trimmed(body: Buffer, from: number, to: number): Buffer {
  let start = from;
  let end = to;
  while (start < end && (body[start] as number) <= SPACE) start++;
  while (end > start && (body[end - 1] as number) <= SPACE) end--;
  return body.subarray(start, end);
}

/**
 * Finds the bytes of `data` in each object `eventDepth` levels down: 1 for a single event, 3 for a batch.
 * It checks no syntax, and its answer means something only if the body also parses. A general parser with offsets
 * takes several times as long as all the rest of a publish.
 */
export function outlineBody(body: Buffer, eventDepth: number): BodyOutline {
  const events: EventSpan[] = [];
  let depth = 0;
  let deepest = 0;
  let stringStart = 0;
  let stringEnd = 0;
  let eventStart = 0;
  let memberCount = 0;
  let dataStart = -1;
  let data: Buffer | undefined;

  for (let i = 0; i < body.length; i++) {
    const byte = body[i];
    if (byte === QUOTE) {
      stringStart = i++;
      while (i < body.length && body[i] !== QUOTE) i += body[i] === BACKSLASH ? 2 : 1;
      stringEnd = i;
    } else if (byte === OPENS[0] || byte === OPENS[1]) {
      if (++depth > deepest) deepest = depth;
      if (depth === eventDepth) [eventStart, memberCount, data] = [i, 0, undefined];
    } else if (depth !== eventDepth) {
      if (byte === CLOSES[0] || byte === CLOSES[1]) depth--;
    } else if (byte === COLON) {
      memberCount++;
      if (isData(body, stringStart, stringEnd)) dataStart = i + 1;
    } else if (byte === COMMA || byte === CLOSES[0] || byte === CLOSES[1]) {
      if (dataStart !== -1) data = trimmed(body, dataStart, i);
      dataStart = -1;
      if (byte === COMMA) continue;
      // Anything with no `data` fails validation, so it need not take up memory here.
      if (data) events.push({ bytes: i + 1 - eventStart, memberCount, data });
      depth--;
    }
  }
  return { events, nesting: deepest - eventDepth };
}
