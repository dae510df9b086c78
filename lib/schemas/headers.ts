import { z } from "zod";

const MAX_HEADERS = 32;
const MAX_BYTES = 8 * 1024;
const NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;
const VALUE = /^[\t\x20-\x7e\xa0-\xff]*$/;
const RESERVED =
  /^(webhook-.*|content-.*|host|connection|keep-alive|proxy-(authenticate|authorization|connection)|te|trailer|transfer-encoding|upgrade|expect)$/i;

function headerFault(name: string, value: string, earlier: Set<string>): string | undefined {
  if (!NAME.test(name)) return "is not a header name; use letters, digits and hyphens";
  if (RESERVED.test(name)) return "is a header that Hookwell or HTTP itself controls; choose another name";
  if (earlier.has(name.toLowerCase())) return "is given twice; header names ignore case";
  if (!VALUE.test(value)) return "must be one line of Latin text; percent-encode or base64-encode anything else";
  return undefined;
}

export const headersSchema = z.record(z.string(), z.string()).superRefine((headers, ctx) => {
  const entries = Object.entries(headers);
  if (entries.length > MAX_HEADERS) return ctx.addIssue(`must be at most ${MAX_HEADERS} headers`);
  if (entries.flat().join("").length > MAX_BYTES)
    return ctx.addIssue("must be at most 8 KiB, names and values together");
  const earlier = new Set<string>();
  for (const [name, value] of entries) {
    const message = headerFault(name, value, earlier);
    if (message) ctx.addIssue({ code: "custom", path: [name], message });
    earlier.add(name.toLowerCase());
  }
});
