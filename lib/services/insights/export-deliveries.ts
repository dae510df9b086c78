import { stringify } from "csv-stringify/sync";
import type { Context } from "@/lib/runtime/context";
import type { Page } from "@/lib/schemas/common";
import { type DeliveryRow, type DeliveryRowsQuery, deliveryRowsQuerySchema, withoutRange } from "@/lib/schemas/history";
import { validate } from "@/lib/services/validate";
import { listDeliveryRows } from "./delivery-rows";

const ROWS_A_READ = 100;

const COLUMNS: (keyof DeliveryRow)[] = [
  "id",
  "createdAt",
  "status",
  "eventType",
  "eventId",
  "tenant",
  "webhookId",
  "url",
  "attemptCount",
  "responseStatus",
  "error",
  "cause",
  "durationMs",
  "responsePreview",
  "nextAttemptAt",
  "replayOf",
];

function toCsv({ data }: Page<DeliveryRow>, first: boolean): Buffer {
  // The byte-order mark is how Excel knows UTF-8. Escaping keeps it from running a receiver's reply as a formula.
  const options = { columns: COLUMNS, header: first, bom: first, escape_formulas: true, quoted_match: /[\r\n;\t]/ };
  return Buffer.from(stringify(data, { ...options, record_delimiter: "windows" }));
}

/** Every matching delivery as CSV, newest first, read only as fast as it is taken. A refusal comes before the first byte. */
export async function exportDeliveries(ctx: Context, input: DeliveryRowsQuery): Promise<ReadableStream<Uint8Array>> {
  validate(deliveryRowsQuerySchema, input);
  const query = withoutRange(input);
  let cursor: string | undefined;

  async function next(): Promise<Buffer> {
    const page = await listDeliveryRows(ctx, { ...query, cursor, limit: ROWS_A_READ });
    const csv = toCsv(page, cursor === undefined);
    cursor = page.nextCursor ?? undefined;
    return csv;
  }

  const first = await next();
  return new ReadableStream({
    start: (stream) => stream.enqueue(first),
    pull: async (stream) => (cursor ? stream.enqueue(await next()) : stream.close()),
  });
}
