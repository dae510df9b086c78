import fc from "fast-check";
import { expect, test } from "vitest";
import { maskUrl, unmaskUrl } from "./masking";

test.each([
  ["https://u:p%40ss@a.test/h?p=%2Fa&empty=&flag#frag", "https://u:****@a.test/h?p=****&empty=&flag"],
  ["https://u:p@ss:word@a.test", "https://u:****@a.test"],
  ["https://sk_live_123:@a.test/", "https://****:@a.test/"],
  ["https://token@a.test/", "https://****@a.test/"],
  ["https://a.test/services/T0001/B0002/XXXXXXXXXXXXXXXXXXXXXXXX", "https://a.test/services/T0001/B0002/****"],
  ["https://a.test/0b9e6f0c-5d1a-4c57-9a3e-2f8d7c6b5a41/in", "https://a.test/****/in"],
  ["https://a.test/bot123456:ABC-DEF1234ghIkl/send", "https://a.test/****/send"],
  ["https://a.test/in?9f8e7d6c5b4a39281706", "https://a.test/in?****"],
  ["https://a.test/in?YWJjZGVmZ2hpamtsbW5vcHFycw==", "https://a.test/in?****"],
  ["HTTPS://[::1]:8443/a/../b@c?next=/x?y=1", "HTTPS://[::1]:8443/a/../b@c?next=****"],
])("%s is shown as %s", (url, masked) => {
  expect(maskUrl(url)).toBe(masked);
});

test.each(["billing-webhook-handler-v2", "receivePaymentEvents", "incoming_notifications.php", "2026-01-31-release"])(
  "the path /%s is words, and stays readable",
  (segment) => {
    expect(maskUrl(`https://a.test/${segment}`)).toBe(`https://a.test/${segment}`);
  },
);

test("a mask with nothing behind it is refused", () => {
  const stored = "https://u:p@a.test/in?a=1";
  for (const url of ["https://u:****@b.test/in", "https://u:****@a.test:8443/in", "https://a.test/in?b=****"]) {
    expect(() => unmaskUrl(url, stored)).toThrow("masked part");
  }
});

test("a masked URL hides each credential, and sent back gives the real one", () => {
  const credential = fc.stringMatching(/^[A-Za-z0-9%:@=+~-]{0,12}$/).map((text) => `9zQ7xK2${text}4vB8nM1wE`);
  const url = fc.webUrl({ withQueryParameters: true }).map((text) => new URL(text));
  const property = fc.property(url, credential, ({ host, pathname, search }, secret) => {
    const real = `https://u:${secret}@${host}${pathname}/${secret}${search || "?"}&k=${secret}&k=x${secret}`;
    expect(maskUrl(real)).not.toContain(secret);
    expect(unmaskUrl(maskUrl(real), real)).toBe(real);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
