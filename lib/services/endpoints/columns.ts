import { maskUrl } from "@/lib/domain/secrets/masking";
import type { Cipher } from "@/lib/platform/cipher";
import { type Filter, parseFilterJson, toFilterJson } from "@/lib/schemas/filter";

export function urlColumns(cipher: Cipher, url: string): { url: string; sealedUrl: string } {
  return { url: maskUrl(url), sealedUrl: cipher.seal(url) };
}

export function sealHeaders(cipher: Cipher, headers: Record<string, string>): string {
  return cipher.seal(JSON.stringify(headers));
}

export function filterColumn(filter: Filter | null): string | null {
  return filter && toFilterJson(filter);
}

export function storedFilter({ filter }: { filter: string | null }): Filter | null {
  return filter === null ? null : (parseFilterJson(filter) as Filter);
}
