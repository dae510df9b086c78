import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";

export interface Cipher {
  /** Names the key without revealing it. Every sealed text starts with it. */
  keyId: string;
  seal(text: string): string;
  open(sealed: string): string;
}

const ALGORITHM = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A separate key for each purpose, so that no two uses of the installation's secret share one. */
export function deriveKey(secret: string, purpose: string, bytes = 32): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "hookwell", purpose, bytes));
}

export function createCipher(secret: string): Cipher {
  const key = deriveKey(secret, "encryption at rest");
  const keyId = deriveKey(secret, "key id", 4).toString("hex");
  return {
    keyId,
    seal(text) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(ALGORITHM, key, nonce);
      const body = Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
      return `${keyId}.${body.toString("base64url")}`;
    },
    open(sealed) {
      const [sealedKeyId, encoded = ""] = sealed.split(".");
      if (sealedKeyId !== keyId) throw new Error("This value was encrypted with a different HOOKWELL_SECRET");
      const body = Buffer.from(encoded, "base64url");
      const decipher = createDecipheriv(ALGORITHM, key, body.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(body.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(body.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    },
  };
}
