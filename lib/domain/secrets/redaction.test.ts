import fc from "fast-check";
import { expect, test } from "vitest";
import { isStorable } from "@/lib/schemas/common";
import { previewOf, redact } from "./redaction";

const seeded = { seed: 8_675_309, numRuns: 300 };
/** Text around an echo. It shares no letter with a secret, so any letter of the secret that is left shows. */
const filler = fc.string({ unit: fc.constantFrom(..."0123 \n.,é😀"), maxLength: 40 });
const secret = fc
  .string({ unit: fc.constantFrom(..."QWXZJKqwxzjk/+=&\"'\\%<> "), minLength: 4, maxLength: 60 })
  .map((middle) => `Q${middle}Z`);
const LETTERS = /[QWXZJKqwxzjk]/;

const ENCODINGS: ((text: string) => string)[] = [
  (text) => text,
  (text) => JSON.stringify(text),
  (text) => JSON.stringify(text).replaceAll("/", "\\/"),
  encodeURIComponent,
  (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;").replaceAll("'", "&#x27;"),
];

test("no part of an echoed secret is left, however it is escaped and whatever it overlaps", () => {
  const echo = fc.tuple(secret, fc.constantFrom(...ENCODINGS), filler);
  fc.assert(
    fc.property(filler, fc.array(echo, { minLength: 1, maxLength: 4 }), (start, echoes) => {
      const text = start + echoes.map(([value, encode, after]) => encode(value) + after).join("");
      const secrets = echoes.flatMap(([value]) => [value, value.slice(0, 5)]);
      expect(redact(text, secrets)).not.toMatch(LETTERS);
    }),
    seeded,
  );
});

test("a secret across the preview's cut, or at the end of a reply that broke off, is not kept in part", () => {
  fc.assert(
    fc.property(secret, fc.integer({ min: 1, max: 60 }), (value, inside) => {
      expect(previewOf(`${" ".repeat(2_048 - inside)}${value} more`, [value])).not.toMatch(LETTERS);
      expect(previewOf(`saw ${value.slice(0, 3 + inside)}`, [value])).toBe("saw [redacted]");
    }),
    seeded,
  );
});

test("a preview is always short and storable", () => {
  const unit = fc.oneof(fc.string({ unit: "binary", maxLength: 3 }), fc.constantFrom("\0", "\ud83d", "\ude00", "😀"));
  fc.assert(
    fc.property(fc.array(unit, { maxLength: 30 }), fc.nat(300), unit, (pieces, times, known) => {
      const preview = previewOf(pieces.join("").repeat(times), [known]) ?? "";
      expect(preview.length).toBeLessThanOrEqual(2_048);
      expect(isStorable(preview)).toBe(true);
    }),
    seeded,
  );
});

test("text with nothing secret in it is left alone", () => {
  fc.assert(
    fc.property(filler, secret, (text, value) => {
      expect(redact(text, [value])).toBe(text);
    }),
    seeded,
  );
});

test.each([
  ['{"access_token": "abc def", "id": 7}', '{"access_token": "[redacted]", "id": 7}'],
  ['{"log":"{\\"password\\":\\"hunter2\\"}"}', '{"log":"{\\"password\\":\\"[redacted]\\"}"}'],
  ["{'api-key' => 'k1'}", "{'api-key' => '[redacted]'}"],
  ["GET /cb?token=abc&page=2", "GET /cb?token=[redacted]&page=2"],
  ["Set-Cookie: sid=abc; Path=/\nnext", "Set-Cookie: [redacted]\nnext"],
  ["password: correct horse", "password: [redacted]"],
  ["secret: s3cr3t, retry", "secret: [redacted], retry"],
  ["sent Bearer abc.DEF-123 instead", "sent Bearer [redacted] instead"],
  ["postgres://app:pw@db/main", "postgres://[redacted]@db/main"],
  ["eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln is stale", "[redacted] is stale"],
  [`key hw_test_${"a".repeat(12)}`, "key [redacted]"],
  [`digest ${"9f".repeat(20)}.`, "digest [redacted]."],
  ['{"secret":"never closed', '{"secret":"[redacted]'],
])("%j looks secret", (text, redacted) => {
  expect(redact(text, [])).toBe(redacted);
});

test.each([
  "Invalid signature: no matching signature found",
  "Basic authentication required",
  '{"token":null,"id":"evt_0mxk2p1qa8h3k2j9d70001","request":"7c9e6679-7425-40de-944b-e07fc1f90ae7"}',
  "at /srv/app/controllers/webhooks/stripe_controller.rb:42",
])("%j does not", (text) => {
  expect(redact(text, [])).toBe(text);
});

test("a very short value is hidden only where it stands alone", () => {
  expect(redact("version 2 of 2024", ["2"])).toBe("version [redacted] of 2024");
});
