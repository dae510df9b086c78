const MAX_SECONDS = 3_600;

/** Reads `Retry-After`, which is seconds or a date. A value that cannot be read, or is past, asks for nothing. */
export function parseRetryAfter(value: string | undefined, now: number): number | undefined {
  const text = value?.trim() ?? "";
  // An HTTP date is in UTC, but its oldest form does not say so, and Date.parse would take it for local time.
  const date = /^[a-z]{3} [a-z]{3} .* \d{4}$/i.test(text) ? `${text} GMT` : text;
  const seconds = /^[+-]?\d+(\.\d+)?$/.test(text) ? Number(text) : (Date.parse(date) - now) / 1000;
  return seconds > 0 ? Math.min(Math.ceil(seconds), MAX_SECONDS) : undefined;
}
