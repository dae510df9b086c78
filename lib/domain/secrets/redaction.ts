const MARK = "[redacted]";
const MAX_PREVIEW_LENGTH = 2_048;
/** Redaction reads further than the preview keeps, so a secret that straddles the cut is still seen. */
const WINDOW = 4 * MAX_PREVIEW_LENGTH;
/** A value shorter than this is an echo only where it stands alone. */
const HEAD_LENGTH = 4;
/** Receivers shorten what they quote: this much of a secret's beginning counts as an echo. */
const TELLING_LENGTH = 12;

type Span = [start: number, end: number];

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const fromCode = (digits: string, radix: number) => String.fromCharCode(Number.parseInt(digits, radix));

/** The ways an echo is escaped: in JSON, in a URL, in HTML. Each match stands for one character. */
const ESCAPES: [RegExp, (match: RegExpExecArray) => string][] = [
  [/\\(?:u([\da-f]{4})|(["'\\/]))/gi, ([, hex, plain]) => plain ?? fromCode(hex ?? "", 16)],
  [/%([\da-f]{2})|\+/gi, ([, hex]) => (hex ? fromCode(hex, 16) : " ")],
  [
    /&(?:#x([\da-fA-F]{1,4})|#(\d{1,5})|(amp|lt|gt|quot|apos));/g,
    ([, hex, decimal, name]) => ENTITIES[name ?? ""] ?? (hex ? fromCode(hex, 16) : fromCode(decimal ?? "", 10)),
  ],
];

const NAME = String.raw`(?:token|secret|passw(?:or)?d|pwd|(?:api|access|private)[_-]?key|authorization|cookie|sess(?:ion|id)|signature|credential)[\w-]{0,24}`;

/** Text that looks secret, whoever's it is. The first group, if there is one, is the part to hide. */
const SECRET_SHAPES = [
  new RegExp(String.raw`${NAME}["']?\s{0,4}(?:=>|[:=])\s{0,4}\[?"((?:[^"\\]|\\.)+)`, "dgi"),
  new RegExp(String.raw`${NAME}["']?\s{0,4}(?:=>|[:=])\s{0,4}\[?'([^']+)`, "dgi"),
  new RegExp(String.raw`${NAME}\\"\s?:\s?\\"([^"\\]+)`, "dgi"),
  new RegExp(String.raw`${NAME}=([^\s"'&;<>]+)`, "dgi"),
  // After a colon there may be prose instead: "Invalid signature: no match found".
  new RegExp(String.raw`${NAME}"?: ?(?![a-z]{1,12} [a-z]|null\b|true\b|false\b)([^\s"'<>{}[\],]+)`, "dgi"),
  /(?:cookie|authorization|password): ?([^\s"'][^\r\n"<]*)/dgi,
  /\b(?:Bearer|Basic) (?![a-z]{1,14}\b(?![\w.~+/=-]))([\w.~+/=-]{8,})/dg,
  /:\/\/([^\s/:@]{0,128}:[^\s/@]{1,256})@/dg,
  /\beyJ[\w-]{8,}(?:\.[\w-]*){0,2}/dg,
  /\b(?:whsec_|(?:hw|sk|rk)_(?:live|test)_|gh[pousr]_|github_pat_|xox[abprs]-|AKIA)[\w+/=-]{8,}/dg,
  /-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----([^-]+)/dg,
  /\b(?=[a-z\d]{0,64}\d)(?=[a-z\d]{0,64}[a-z])[a-z\d]{32,}/dgi,
];

function findEchoes(text: string, secrets: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const secret of secrets) {
    const head = secret.slice(0, HEAD_LENGTH);
    for (let start = head ? text.indexOf(head) : -1; start >= 0; ) {
      let length = head.length;
      while (length < secret.length && text[start + length] === secret[length]) length++;
      const end = start + length;
      const echoed =
        secret.length < HEAD_LENGTH
          ? !/\w/.test(text.charAt(start - 1) + text.charAt(end))
          : length === secret.length || length >= TELLING_LENGTH || end === text.length;
      if (echoed) spans.push([start, end]);
      start = text.indexOf(head, length === secret.length || length > 4 * TELLING_LENGTH ? end : start + 1);
    }
  }
  return spans;
}

/** Undoes one kind of escaping, looks for the secrets, and gives their places in the original text. */
function findEscapedEchoes(text: string, secrets: readonly string[], [pattern, decode]: (typeof ESCAPES)[0]): Span[] {
  const origins: number[] = [];
  let plain = "";
  let position = 0;
  const copyUpTo = (end: number) => {
    plain += text.slice(position, end);
    while (position < end) origins.push(position++);
  };
  for (const match of text.matchAll(pattern)) {
    copyUpTo(match.index);
    plain += decode(match);
    origins.push(position);
    position += match[0].length;
  }
  if (position === 0) return [];
  copyUpTo(text.length);
  return findEchoes(plain, secrets).map(([start, end]) => [origins[start] ?? 0, origins[end] ?? text.length]);
}

/** Hides `secrets`, plain or escaped, and whatever else looks like a token, a password or a cookie. */
export function redact(text: string, secrets: readonly string[]): string {
  const spans = findEchoes(text, secrets);
  if (/[\\%&]/.test(text)) spans.push(...ESCAPES.flatMap((kind) => findEscapedEchoes(text, secrets, kind)));
  for (const shape of SECRET_SHAPES) {
    for (let match = shape.exec(text); match; match = shape.exec(text)) {
      spans.push(match.indices?.[1] ?? [match.index, shape.lastIndex]);
    }
  }
  let result = "";
  let position = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start > position || result === "") result += text.slice(position, start) + MARK;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}

/** What is kept of a reply: redacted, short, and text that PostgreSQL can store. */
export function previewOf(text: string, secrets: readonly string[]): string | null {
  const printable = text.slice(0, WINDOW).replace(/[^\P{Cc}\t\n\r]/gu, "");
  return (
    redact(printable, secrets)
      .slice(0, MAX_PREVIEW_LENGTH)
      .replace(/\p{Cs}/gu, "") || null
  );
}
