import type { ReactNode } from "react";
import { cn } from "./cn";
import { CopyButton } from "./copy";

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="rounded-sm bg-subtle px-1 py-px font-mono text-xs text-ink wrap-anywhere">{children}</code>;
}

interface CodeBlockProps {
  /** Names the block, and its button as "Copy {label}". */
  label: string;
  text: string;
  /** The same text, highlighted. */
  children?: ReactNode;
  className?: string;
}

export function CodeBlock({ label, text, children, className }: CodeBlockProps): ReactNode {
  return (
    <figure aria-label={label} className="relative min-w-0 rounded-md border bg-canvas">
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it.
        tabIndex={0}
        className={cn(
          "max-h-96 overflow-auto whitespace-pre-wrap rounded-md py-2 pr-10 pl-3 font-mono text-xs/5 wrap-anywhere",
          className,
        )}
      >
        {children ?? text}
      </pre>
      <CopyButton text={text} aria-label={`Copy ${label}`} className="absolute top-1 right-1.5 bg-canvas" />
    </figure>
  );
}
