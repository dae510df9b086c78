import { isUtf8 } from "node:buffer";
import { nestedTooDeeply, notJson } from "./body";

const SPACE = 0x20;
const QUOTE = 0x22;
const PLUS = 0x2b;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const LETTER_U = 0x75;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
/** Stands for any byte past the body's end. */
const END = 0;

function byteSet(characters: string): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(characters.includes(String.fromCharCode(byte))));
}

const BLANK = byteSet(" \t\r\n");
const DIGIT = byteSet("0123456789");
const HEX_DIGIT = byteSet("0123456789abcdefABCDEF");
const EXPONENT = byteSet("eE");
const ESCAPE = byteSet('"\\/bfnrt');
const WORDS = new Map(["true", "false", "null"].map((word) => [word.charCodeAt(0), word]));

/**
 * Walks a request's bytes, and refuses what `JSON.parse` would, but builds nothing. Parsed values can take forty times
 * the memory of their text, and a general parser with offsets takes several times as long as the rest of a publish.
 */
export class JsonScanner {
  /** The next byte to read. */
  position: number;
  private readonly start: number;
  private nameStart = 0;
  private nameEnd = 0;

  constructor(private readonly bytes: Buffer) {
    if (!isUtf8(bytes)) throw notJson();
    const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    this.start = hasByteOrderMark ? 3 : 0;
    this.position = this.start;
  }

  /** Moves to the start of the next value, and says what kind it is. */
  peek(): "object" | "list" | "scalar" {
    const byte = this.next();
    return byte === OPEN_OBJECT ? "object" : byte === OPEN_LIST ? "list" : "scalar";
  }

  /** Passes a value that may nest this many levels. */
  skipValue(levels: number): void {
    const byte = this.next();
    if (byte === QUOTE) this.skipString();
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      if (levels === 0) throw nestedTooDeeply();
      if (byte === OPEN_OBJECT) for (let i = 0; this.hasMember(i); i++) this.skipValue(levels - 1);
      else for (let i = 0; this.hasItem(i); i++) this.skipValue(levels - 1);
    } else if (byte === MINUS || DIGIT[byte]) this.skipNumber();
    else this.skipWord(byte);
  }

  /** Moves to the value of an object's member with this index, counting from 0, or else past the object's end. */
  hasMember(index: number): boolean {
    if (!this.hasEntry(index, CLOSE_OBJECT)) return false;
    if (this.next() !== QUOTE) this.fail();
    this.nameStart = this.position;
    this.skipString();
    this.nameEnd = this.position;
    this.expect(COLON);
    return true;
  }

  /** The same for a list. */
  hasItem(index: number): boolean {
    return this.hasEntry(index, CLOSE_LIST);
  }

  /** Whether the member just reached has this name, which must be plain ASCII. The body may spell it with escapes. */
  isNamed(name: string): boolean {
    const length = this.nameEnd - this.nameStart - 2;
    if (length < name.length || length > name.length * "\\u0000".length) return false;
    const text = this.bytes.toString("latin1", this.nameStart + 1, this.nameEnd - 1);
    return text === name || (text.includes("\\") && JSON.parse(`"${text}"`) === name);
  }

  /** Nothing but space may follow. */
  finish(): void {
    this.next();
    if (this.position < this.bytes.length) this.fail();
  }

  private hasEntry(index: number, close: number): boolean {
    if (index === 0) this.position++;
    if (this.next() === close) {
      this.position++;
      return false;
    }
    if (index > 0) this.expect(COMMA);
    return true;
  }

  private at(position: number): number {
    return position < this.bytes.length ? (this.bytes[position] as number) : END;
  }

  /** Moves to the next byte that is not space. */
  private next(): number {
    let byte = this.at(this.position);
    while (byte <= SPACE && BLANK[byte]) byte = this.at(++this.position);
    return byte;
  }

  private expect(byte: number): void {
    if (this.next() !== byte) this.fail();
    this.position++;
  }

  private skipString(): void {
    const { bytes } = this;
    const { length } = bytes;
    for (let i = this.position + 1; i < length; i++) {
      const byte = bytes[i] as number;
      if (byte === QUOTE) {
        this.position = i + 1;
        return;
      }
      if (byte < SPACE) this.fail(i);
      if (byte !== BACKSLASH) continue;
      if (this.at(++i) === LETTER_U) {
        for (let digits = 0; digits < 4; digits++) if (!HEX_DIGIT[this.at(++i)]) this.fail(i);
      } else if (!ESCAPE[this.at(i)]) this.fail(i);
    }
    this.fail(length);
  }

  private skipNumber(): void {
    this.take(MINUS);
    if (!this.take(ZERO)) this.skipDigits();
    if (this.take(POINT)) this.skipDigits();
    if (!EXPONENT[this.at(this.position)]) return;
    this.position++;
    if (!this.take(PLUS)) this.take(MINUS);
    this.skipDigits();
  }

  private skipDigits(): void {
    if (!DIGIT[this.at(this.position)]) this.fail();
    while (DIGIT[this.at(this.position)]) this.position++;
  }

  private skipWord(first: number): void {
    const word = WORDS.get(first) ?? this.fail();
    for (let i = 0; i < word.length; i++) if (!this.take(word.charCodeAt(i))) this.fail();
  }

  private take(byte: number): boolean {
    const found = this.at(this.position) === byte;
    if (found) this.position++;
    return found;
  }

  private fail(position = this.position): never {
    throw notJson(this.bytes.toString("utf8", this.start, position).length);
  }
}
