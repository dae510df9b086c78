import type { ReactNode } from "react";
import { cn } from "./cn";

/** A list of `Fact`s, with names in one column and values in the other. */
export function Facts({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return <dl className={cn("grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-2", className)}>{children}</dl>;
}

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
