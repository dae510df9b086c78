import { randomBytes } from "node:crypto";
import type { Prisma } from "@/lib/db/client";
import type { Cipher } from "@/lib/platform/cipher";
import { databaseNow } from "@/lib/platform/clock";
import type { StoredSecret } from "@/lib/schemas/endpoint";

export function generateSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

export function secretsColumn(cipher: Cipher, current: string, older: StoredSecret[] = []): Prisma.InputJsonArray {
  const secrets: StoredSecret[] = [
    { sealed: cipher.seal(current), createdAt: databaseNow(), expiresAt: null },
    ...older,
  ];
  return secrets.map((secret) => ({ ...secret }));
}
