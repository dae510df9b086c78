"use client";

import { Progress as Radix } from "radix-ui";
import type { ReactNode } from "react";

/** `share` runs from 0 to 1. */
export function ProgressBar({ label, share }: { label: string; share: number }): ReactNode {
  const percent = Math.floor(Math.min(share, 1) * 100);
  return (
    <Radix.Root aria-label={label} value={percent} className="h-2 overflow-hidden rounded-full bg-line">
      <Radix.Indicator
        style={{ width: `${percent}%` }}
        className="h-full bg-accent-fill transition-[width] duration-500 data-[state=complete]:bg-ok-fill"
      />
    </Radix.Root>
  );
}
