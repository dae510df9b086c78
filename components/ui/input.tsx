import { ChevronDown, Search } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

const CONTROL = cn(
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-sm text-ink shadow-xs",
  "placeholder:text-muted/75 focus-visible:-outline-offset-1 disabled:bg-subtle disabled:text-muted aria-invalid:border-bad",
);

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={cn(CONTROL, "h-8", className)} {...props} />;
}

export function SearchInput({ className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <div className={cn("relative", className)}>
      <Search className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <Input type="search" autoComplete="off" spellCheck={false} className="pl-8" {...props} />
    </div>
  );
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea className={cn(CONTROL, "block py-1.5", className)} {...props} />;
}

/** The browser's own select, which is the best one on a phone. */
export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <div className={cn("relative", className)}>
      <select className={cn(CONTROL, "h-8 appearance-none truncate pr-7")} {...props} />
      <ChevronDown className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-muted" />
    </div>
  );
}
