import { Prisma } from "@/lib/db/client";
import { maskUrl } from "@/lib/domain/masking";
import type { Cipher } from "@/lib/platform/cipher";
import type { Filter } from "@/lib/schemas/endpoint";

export function urlColumns(cipher: Cipher, url: string): { url: string; sealedUrl: string } {
  return { url: maskUrl(url), sealedUrl: cipher.seal(url) };
}

export function sealHeaders(cipher: Cipher, headers: Record<string, string>): string {
  return cipher.seal(JSON.stringify(headers));
}

export function filterColumn(filter: Filter | null): Prisma.InputJsonObject | typeof Prisma.DbNull {
  return (filter as Prisma.InputJsonObject | null) ?? Prisma.DbNull;
}
