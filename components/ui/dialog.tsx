"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactElement, type ReactNode, useRef } from "react";
import { cn } from "./cn";

export interface DialogProps {
  /** Give a `trigger`, or `open` and `onOpenChange`, or all three. */
  trigger?: ReactElement;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  title: ReactNode;
  description?: ReactNode;
  wide?: boolean;
  role?: "dialog" | "alertdialog";
  children: ReactNode;
}

export function Dialog(props: DialogProps): ReactNode {
  const { trigger, open, onOpenChange, title, description, wide, role = "dialog", children } = props;
  const opener = useRef<Element>(null);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 flex items-start justify-center overflow-y-auto bg-scrim p-3 sm:py-[10vh]">
          <Radix.Content
            role={role}
            {...(description ? {} : { "aria-describedby": undefined })}
            // Radix returns focus only to a trigger of its own.
            onOpenAutoFocus={() => {
              opener.current = document.activeElement;
            }}
            onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
            className={cn(
              "relative grid w-full grid-cols-1 gap-4 rounded-xl border bg-surface p-5 shadow-xl outline-none motion-safe:animate-appear",
              wide ? "max-w-2xl" : "max-w-md",
            )}
          >
            <div className="grid gap-1 pr-6 wrap-anywhere">
              <Radix.Title className="text-lg font-semibold">{title}</Radix.Title>
              {description && <Radix.Description className="text-muted">{description}</Radix.Description>}
            </div>
            {children}
            <CloseButton className="absolute top-3 right-3" />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Has no tooltip, which would take the first Escape for itself. */
export function CloseButton({ className }: { className?: string }): ReactNode {
  return (
    <Radix.Close
      aria-label="Close"
      className={cn("grid size-7 shrink-0 place-items-center rounded-md text-muted hover:bg-subtle", className)}
    >
      <X className="size-4" />
    </Radix.Close>
  );
}

export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>;
}
