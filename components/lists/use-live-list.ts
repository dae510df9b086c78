import type { UseQueryResult } from "@tanstack/react-query";
import { type HTMLAttributes, useState, useSyncExternalStore } from "react";
import { useViewer } from "@/components/data/use-viewer";
import type { Page } from "@/lib/schemas/common";

export const LIVE_POLL_MS = 2_000;
const SCROLLED_PX = 120;

export interface LiveList<Row> {
  /** What to show, which trails the server while it is held. */
  page: Page<Row> | undefined;
  /** The server has a different page than the one shown. */
  behind: boolean;
  /** Rows that would appear on catching up. */
  unseen: number;
  catchUp(): void;
  paused: boolean;
  setPaused(paused: boolean): void;
  /** For the element around the rows, to tell when the reader is among them. */
  presence: HTMLAttributes<HTMLElement>;
}

function onScroll(notify: () => void): () => void {
  window.addEventListener("scroll", notify, { passive: true });
  return () => window.removeEventListener("scroll", notify);
}

/**
 * Follows a polled page, but keeps its rows where they are while someone is reading them: when the pointer or the
 * focus is among them, the window is scrolled, or the caller is `busy` with them. A change of `input` always shows.
 */
export function useLiveList<Row extends { id: string }>(
  query: UseQueryResult<Page<Row>>,
  input: object,
  busy = false,
): LiveList<Row> {
  const key = JSON.stringify([useViewer().environment, input]);
  const [shown, setShown] = useState({ key, page: query.data });
  const [paused, setPaused] = useState(false);
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState(false);
  const scrolled = useSyncExternalStore(
    onScroll,
    () => window.scrollY > SCROLLED_PX,
    () => false,
  );

  const latest = query.isPlaceholderData ? shown.page : query.data;
  const held = (busy || paused || pointed || focused || scrolled) && Boolean(shown.page?.data.length);
  if (!query.isPlaceholderData && (shown.key !== key || (!held && shown.page !== latest))) {
    setShown({ key, page: latest });
  }

  const seen = new Set(shown.page?.data.map((row) => row.id));
  return {
    page: shown.page,
    behind: shown.page !== latest,
    unseen: latest?.data.filter((row) => !seen.has(row.id)).length ?? 0,
    catchUp: () => setShown({ key, page: latest }),
    paused,
    setPaused,
    presence: {
      onPointerEnter: () => setPointed(true),
      onPointerLeave: () => setPointed(false),
      onFocus: (event) => setFocused(event.target.closest("tr") !== null),
      onBlur: () => setFocused(false),
    },
  };
}
