import { Field } from "./filter/field";
import { parseValue } from "./filter/values";

const utf8 = new TextDecoder();

/** An event's `data`, for filters. It is parsed only if one looks at it, and what one finds out serves all the others. */
export class EventData {
  private parsed: Field | undefined;

  constructor(private readonly bytes: Uint8Array) {}

  get root(): Field {
    this.parsed ??= new Field([parseValue(utf8.decode(this.bytes))]);
    return this.parsed;
  }
}
