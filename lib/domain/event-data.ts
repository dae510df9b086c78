/** An event's `data`, for filters. It is parsed at most once, and only if a filter looks at it. */
export class EventData {
  private parsed: unknown;

  constructor(private readonly bytes: Uint8Array) {}

  get value(): unknown {
    if (this.parsed === undefined) this.parsed = JSON.parse(new TextDecoder().decode(this.bytes));
    return this.parsed;
  }
}
