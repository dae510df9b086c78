"use client";

import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { SearchBox } from "./search-box";

export function SearchPalette(): ReactNode {
  const [open, setOpen] = useState(false);
  const opener = useRef<Element>(null);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((was) => !was);
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger
        aria-keyshortcuts="Control+K Meta+K"
        className="flex h-8 w-full min-w-0 items-center gap-2 rounded-md border bg-surface px-2.5 text-muted hover:border-line-strong hover:text-ink"
      >
        <Search className="size-3.5 shrink-0" />
        <span className="truncate">Search</span>
        <kbd aria-hidden className="ml-auto whitespace-nowrap font-sans text-xs max-md:hidden">
          Ctrl/⌘ K
        </kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 flex items-start justify-center bg-scrim p-3 sm:pt-[14vh]">
          <Dialog.Content
            aria-describedby={undefined}
            // Opened by the shortcut, it gives focus back to where it was and not to its button.
            onOpenAutoFocus={() => {
              opener.current = document.activeElement;
            }}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              if (opener.current instanceof HTMLElement) opener.current.focus();
            }}
            className="w-full max-w-xl overflow-hidden rounded-xl border bg-surface shadow-xl outline-none motion-safe:animate-appear"
          >
            <Dialog.Title className="sr-only">Search</Dialog.Title>
            <SearchBox onDone={() => setOpen(false)} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
