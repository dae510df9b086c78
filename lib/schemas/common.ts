import { z } from "zod";

const UNSTORABLE = /[\0\p{Surrogate}]/u;

/** PostgreSQL's text cannot hold a NUL or half of a surrogate pair. */
export function isStorable(text: string): boolean {
  return !UNSTORABLE.test(text);
}

export const ROUNDED_NUMBER = "has a number too large to keep its digits (past 2^53); use a string for it";

/** Whether parsing may have changed a number in this JSON value, as it does to 64-bit ids. */
export function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(hasRoundedNumber);
}

export function safeText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength, `must be at most ${maxLength} characters`)
    .refine(isStorable, "must not contain a NUL character or a lone surrogate");
}

const TENANT_PATTERN = /^[A-Za-z0-9_.:@-]{1,128}$/;
export const tenantSchema = z.string().regex(TENANT_PATTERN, "must be 1 to 128 characters of A-Z a-z 0-9 _ . : @ -");

const EVENT_TYPE_PATTERN = /^[A-Za-z0-9_.:/-]{1,200}$/;
export const eventTypeNameSchema = z
  .string()
  .regex(EVENT_TYPE_PATTERN, "must be 1 to 200 characters of A-Z a-z 0-9 _ . : / -");

const ID_PATTERN = /^[A-Za-z0-9_-]{1,64}$/;
export const idSchema = z.string().regex(ID_PATTERN, "must be an id, exactly as the API gave it");

/** Whether a text is worth looking up. Anything else is simply not found. */
export function couldBeId(text: unknown): text is string {
  return typeof text === "string" && ID_PATTERN.test(text);
}

/** A time in a reply. */
export const timestampSchema = z.iso.datetime();

const TIME_RULE = "must be a date (2026-01-31) or a time with an offset (2026-01-31T09:00:00Z; in a URL, + is %2B)";

const WITH_OFFSET = { offset: true, error: TIME_RULE };

/** A time in a request. A date alone is midnight UTC. Java, for one, leaves the seconds out when they are zero. */
export const timeSchema = z
  .union(
    [
      z.iso.date(TIME_RULE),
      z.iso.datetime(WITH_OFFSET),
      z.iso.datetime({ ...WITH_OFFSET, precision: z.TimePrecision.Minute }),
    ],
    TIME_RULE,
  )
  .transform((text) => new Date(text))
  .refine((time) => time.getUTCFullYear() >= 1 && time.getUTCFullYear() <= 9999, "must be in the years 1 to 9999");

export function wholeNumber(min: number, max: number): z.ZodInt {
  const rule = `must be a whole number from ${min} to ${max}`;
  return z.int(rule).min(min, rule).max(max, rule);
}

const LIMIT_RULE = "must be a whole number from 1 to 100";
export const limitSchema = z.coerce
  .number<number | string>(LIMIT_RULE)
  .int(LIMIT_RULE)
  .min(1, LIMIT_RULE)
  .max(100, LIMIT_RULE)
  .default(20);

/** The parameters of a list whose ids start with `prefix`. Spread them beside its filters. */
export function pageQuery(prefix: string): { limit: typeof limitSchema; cursor: z.ZodOptional<z.ZodString> } {
  const cursor = z.string().regex(new RegExp(`^${prefix}_[0-9a-z]{22}$`), "must be the nextCursor of an earlier page");
  return { limit: limitSchema, cursor: cursor.optional() };
}

export interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ data: z.array(item), nextCursor: z.string().nullable() });
}

/** Makes a page from up to `limit + 1` rows. The extra one only shows that there is more. */
export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  limit: number,
  present: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, limit);
  return {
    data: shown.map((row) => present(row)),
    nextCursor: rows.length > limit ? (shown.at(-1)?.id ?? null) : null,
  };
}
