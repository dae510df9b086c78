// A setting is kept as it is, in the column of its name, unless this file converts it.
import type { LiveEndpoint, StoredEndpoint } from "@/lib/db/endpoint-row";
import { maskUrl } from "@/lib/domain/secrets/masking";
import type { Cipher } from "@/lib/platform/cipher";
import { type EndpointSettings, pickSettings } from "@/lib/schemas/endpoint";
import { PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { type Filter, parseFilterJson, toFilterJson } from "@/lib/schemas/filter";

/** Refuses a setting that has no column in prisma/endpoints.prisma, which a spread into Prisma's `data` would not. */
export type Columns<Name extends keyof StoredEndpoint> = Partial<Pick<StoredEndpoint, Name>>;

/** The settings that a row holds. The caller gives those that are sealed, open or masked as it needs them. */
export function storedSettings(row: LiveEndpoint, sealed: Pick<EndpointSettings, "url" | "headers">): EndpointSettings {
  return pickSettings({ ...row, ...sealed, filter: storedFilter(row), status: PUBLIC_STATUS[row.state].status });
}

export function urlColumns(cipher: Cipher, url: string): { url: string; sealedUrl: string } {
  return { url: maskUrl(url), sealedUrl: cipher.seal(url) };
}

export function sealHeaders(cipher: Cipher, headers: Record<string, string>): string {
  return cipher.seal(JSON.stringify(headers));
}

export function openHeaders(cipher: Cipher, endpoint: Pick<StoredEndpoint, "sealedHeaders">): Record<string, string> {
  return JSON.parse(cipher.open(endpoint.sealedHeaders));
}

export function filterColumn(filter: Filter | null): string | null {
  return filter && toFilterJson(filter);
}

function storedFilter({ filter }: { filter: string | null }): Filter | null {
  return filter === null ? null : (parseFilterJson(filter) as Filter);
}
