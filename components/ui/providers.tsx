"use client";

import { NuqsAdapter } from "nuqs/adapters/next/app";
import { Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { RenderedAt } from "./time";

const TOAST_STYLE = {
  unstyled: true,
  classNames: {
    toast: "flex w-full items-center gap-2.5 rounded-lg border bg-surface p-3 font-sans text-sm text-ink shadow-lg",
    title: "font-medium wrap-anywhere",
    description: "text-muted wrap-anywhere",
    actionButton: "ml-auto shrink-0 font-medium text-accent hover:underline",
    success: "[&_svg]:text-ok",
    error: "[&_svg]:text-bad",
  },
};

export function Providers({ renderedAt, children }: { renderedAt: number; children: ReactNode }): ReactNode {
  return (
    <NuqsAdapter>
      <RenderedAt value={renderedAt}>
        <Tooltip.Provider delayDuration={250}>{children}</Tooltip.Provider>
        <Toaster position="bottom-center" toastOptions={TOAST_STYLE} />
      </RenderedAt>
    </NuqsAdapter>
  );
}
