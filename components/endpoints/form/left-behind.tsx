import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Notice } from "@/components/ui/notice";
import { MASK } from "@/lib/domain/secrets/masking";
import { type LeftBehind, leftBehind, type StoredValues } from "@/lib/domain/secrets/tenant-values";
import { type Draft, type Faults, toDraft, toInput } from "./draft";

const NAMES = new Intl.ListFormat("en-GB");

/** The stored values that a tenant must enter again, or drop, before its draft can be saved. */
export function leftBehindBy(stored: StoredValues, draft: Draft): LeftBehind | null {
  const url = draft.url.trim();
  if (url === stored.url) return null;
  const left = leftBehind(stored, { url, headers: toInput(draft).headers ?? {} });
  return left.url || left.headers.length > 0 ? left : null;
}

/** Why a tenant cannot move an endpoint to `url` with one click, if it cannot. */
export function useLeftBehind(id: string, url: string | null): string | undefined {
  const { data: stored } = useRead("endpoint", { id }, { enabled: url !== null });
  if (!stored || url === null || !leftBehindBy(stored, { ...toDraft(stored), url })) return undefined;
  return "Hidden values do not move to a new URL. Edit the endpoint, and enter them again with it.";
}

export function faultsOf(left: LeftBehind | null): Faults {
  const faults: Faults = {};
  if (left?.url) faults.url = `Type the whole URL, with no ${MASK} in it.`;
  if (left?.headers.length)
    faults.headers = `The new URL needs ${NAMES.format(left.headers)} entered again or removed.`;
  return faults;
}

export function LeftBehindNotice({ url, headers }: LeftBehind): ReactNode {
  return (
    <Notice tone="warn" title="Hidden values do not move to a new URL">
      {url && <p>Replace each {MASK} in the URL with its value.</p>}
      {headers.length > 0 && (
        <p>
          Under Custom headers, enter {NAMES.format(headers)} again, or remove {headers.length > 1 ? "them" : "it"}.
        </p>
      )}
      <p>If you do not have a value, ask the sender to change the URL for you.</p>
    </Notice>
  );
}
