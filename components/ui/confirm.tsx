"use client";

import { type ReactNode, useState, useTransition } from "react";
import { Button } from "./button";
import { Dialog, DialogFooter, type DialogProps } from "./dialog";

interface ConfirmProps extends Pick<DialogProps, "trigger" | "open" | "onOpenChange" | "title" | "description"> {
  confirmLabel: string;
  variant?: "danger" | "primary";
  /** The dialog closes once this has settled. */
  onConfirm: () => unknown;
  children?: ReactNode;
}

export function Confirm({ confirmLabel, variant = "danger", onConfirm, children, ...dialog }: ConfirmProps): ReactNode {
  const [ownOpen, setOwnOpen] = useState(false);
  const [pending, startTransition] = useTransition();
  const setOpen = dialog.onOpenChange ?? setOwnOpen;

  function confirm(): void {
    startTransition(async () => {
      await onConfirm();
      setOpen(false);
    });
  }

  return (
    <Dialog {...dialog} role="alertdialog" open={dialog.open ?? ownOpen} onOpenChange={setOpen}>
      {children}
      <DialogFooter>
        <Button onClick={() => setOpen(false)}>Go back</Button>
        <Button variant={variant} pending={pending} onClick={confirm}>
          {confirmLabel}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
