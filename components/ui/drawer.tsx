"use client";

import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { CloseButton } from "./dialog";

interface DrawerProps {
  open: boolean;
  onClose: () => void;
  title: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** The open row of a `DataTable`. It is not modal, so other rows can be clicked, and the table takes focus back. */
export function Drawer({ open, onClose, title, actions, children }: DrawerProps): ReactNode {
  const panel = useRef<HTMLDivElement>(null);
  return (
    <Radix.Root modal={false} open={open} onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Content
          ref={panel}
          data-drawer
          aria-describedby={undefined}
          onInteractOutside={(event) => event.preventDefault()}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            panel.current?.focus();
          }}
          className="fixed inset-y-0 right-0 z-40 w-full max-w-2xl overflow-y-auto overscroll-contain border-l bg-surface shadow-2xl outline-none motion-safe:animate-slide-in"
        >
          <div className="sticky top-0 z-10 flex h-13 items-center gap-2 border-b bg-surface px-4">
            <Radix.Title className="min-w-0 flex-1 truncate text-base font-semibold">{title}</Radix.Title>
            {actions}
            <CloseButton />
          </div>
          <div className="p-4">{children}</div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
