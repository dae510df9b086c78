import { isRefusal, Refusal } from "@/lib/schemas/errors";
import { MAX_NESTING } from "./body";
import { JsonScanner } from "./scanner";

const MAX_EVENT_BYTES = 2 ** 20;
export const MAX_BATCH_EVENTS = 1_000;
/** Far more than a valid event or batch has. Up to here, validation names the wrong ones. */
const MAX_FIELDS = 64;

/** What parsing would lose of an event. */
export interface EventSpan {
  /** Repeated names count twice, unlike in the parsed object. */
  fieldCount: number;
  data: Buffer | undefined;
}

export interface PublishBody {
  /** The body for validation. Each event's `data`, and any list or object that has no place there, is left empty. */
  outline: unknown;
  events: EventSpan[];
}

const STAND_INS = { object: "{}", list: "[]", scalar: "null" };

/** Says which event of a batch a refusal is about. */
export function aboutEvent(index: number, error: unknown): unknown {
  return isRefusal(error) ? new Refusal(error.code, `events[${index}]: ${error.message}`) : error;
}

/** Checks a body's syntax and limits in one pass. Only the outline is parsed, and the limits keep that small. */
class BodyReader {
  private readonly scanner: JsonScanner;
  private readonly events: EventSpan[] = [];
  private outline = "";
  /** The bytes before this one are in the outline, or are left out of it. */
  private copied: number;

  constructor(private readonly body: Buffer) {
    this.scanner = new JsonScanner(body);
    this.copied = this.scanner.position;
  }

  /** `blame` may reword a refusal that is about this event alone. */
  readEvent(blame = (refusal: Refusal): unknown => refusal): void {
    const { scanner } = this;
    const span: EventSpan = { fieldCount: 0, data: undefined };
    const isObject = scanner.peek() === "object";
    const start = scanner.position;
    if (!isObject) this.leaveOut();
    for (; isObject && scanner.hasMember(span.fieldCount); span.fieldCount++) {
      if (span.fieldCount === MAX_FIELDS) throw blame(invalid("The event has too many fields. Put your own in data."));
      if (scanner.isNamed("data")) span.data = this.leaveOut();
      else if (scanner.peek() === "scalar") scanner.skipValue(0);
      else this.leaveOut();
    }
    if (scanner.position - start > MAX_EVENT_BYTES) {
      throw blame(tooLarge("The event is over the limit of 1 MiB. Send a link to large content."));
    }
    this.events.push(span);
  }

  readBatch(): void {
    const { scanner } = this;
    const isObject = scanner.peek() === "object";
    let hasEvents = false;
    if (!isObject) this.leaveOut();
    for (let field = 0; isObject && scanner.hasMember(field); field++) {
      if (field === MAX_FIELDS) throw invalid("The request has too many fields. Give only events.");
      const isEvents = scanner.isNamed("events");
      if (isEvents && hasEvents) throw invalid("events is given twice. Give it once.");
      hasEvents ||= isEvents;
      if (isEvents && scanner.peek() === "list") this.readEvents();
      else this.leaveOut();
    }
  }

  finish(): PublishBody {
    const rest = this.body.toString("utf8", this.copied, this.scanner.position);
    this.scanner.finish();
    return { outline: JSON.parse(this.outline + rest), events: this.events };
  }

  private readEvents(): void {
    for (let index = 0; this.scanner.hasItem(index); index++) {
      if (index === MAX_BATCH_EVENTS) {
        throw tooLarge("events is over the limit of 1,000 for a batch. Split it into smaller batches.");
      }
      this.readEvent((refusal) => aboutEvent(index, refusal));
    }
  }

  /** Passes the next value and returns its bytes. The outline gets an empty one in its place. */
  private leaveOut(): Buffer {
    const { body, scanner } = this;
    const kind = scanner.peek();
    const start = scanner.position;
    scanner.skipValue(MAX_NESTING);
    this.outline += body.toString("utf8", this.copied, start) + STAND_INS[kind];
    this.copied = scanner.position;
    return body.subarray(start, scanner.position);
  }
}

function invalid(message: string): Refusal {
  return new Refusal("invalid_request", message);
}

function tooLarge(message: string): Refusal {
  return new Refusal("payload_too_large", message);
}

export function readEventBody(body: Buffer): PublishBody {
  const reader = new BodyReader(body);
  reader.readEvent();
  return reader.finish();
}

export function readBatchBody(body: Buffer): PublishBody {
  const reader = new BodyReader(body);
  reader.readBatch();
  return reader.finish();
}
