import { expect, test } from "vitest";
import { createCipher } from "./cipher";

const cipher = createCipher("a".repeat(32));

test("sealed text opens again, names its key, and differs each time", () => {
  const sealed = cipher.seal("pässword");
  expect(cipher.open(sealed)).toBe("pässword");
  expect(sealed.split(".")[0]).toBe(cipher.keyId);
  expect(cipher.seal("pässword")).not.toBe(sealed);
});

test("another secret, or a changed byte, is refused", () => {
  const sealed = cipher.seal("password");
  expect(() => createCipher("b".repeat(32)).open(sealed)).toThrow("different HOOKWELL_SECRET");
  expect(() => cipher.open(`${sealed.slice(0, 28)}${sealed[28] === "A" ? "B" : "A"}${sealed.slice(29)}`)).toThrow();
});
