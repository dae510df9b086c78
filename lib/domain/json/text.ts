import { createScanner, format } from "jsonc-parser";

export interface JsonToken {
  offset: number;
  text: string;
  kind: "key" | "string" | "literal" | "other";
}

/** Changes only the space between tokens. Parsing would round large numbers and reorder keys. */
export function indentJson(text: string): string {
  let position = 0;
  let indented = "";
  // The library's own applyEdits copies the whole text for every edit.
  for (const { offset, length, content } of format(text, undefined, { tabSize: 2, insertSpaces: true, eol: "\n" })) {
    indented += text.slice(position, offset) + content;
    position = offset + length;
  }
  return indented + text.slice(position);
}

/** The tokens of indented JSON, which joined are the same text. */
export function tokenizeJson(json: string): JsonToken[] {
  const scanner = createScanner(json);
  const tokens: JsonToken[] = [];
  while (scanner.getPosition() < json.length) {
    const offset = scanner.getPosition();
    scanner.scan();
    const text = json.slice(offset, scanner.getPosition());
    const quoted = json[scanner.getPosition()] === ":" ? "key" : "string";
    tokens.push({ offset, text, kind: text.startsWith('"') ? quoted : /^[\w-]/.test(text) ? "literal" : "other" });
  }
  return tokens;
}
