"use client";

import copyToClipboard from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import { Button, type ButtonProps } from "./button";
import { cn } from "./cn";

const CONFIRM_MS = 1500;

function useCopy(text: string): { copied: boolean; copy: () => Promise<void> } {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    if (await copyToClipboard(text)) setCopied(true);
    else toast.error("The browser would not copy. Select the text and copy it yourself.");
  }
  return { copied, copy };
}

function Announcement({ copied }: { copied: boolean }): ReactNode {
  return (
    <span aria-live="polite" className="sr-only">
      {copied && "Copied"}
    </span>
  );
}

/** With no children it is an icon, named by `aria-label`. */
export function CopyButton({ text, children, ...props }: ButtonProps & { text: string }): ReactNode {
  const { copied, copy } = useCopy(text);
  const look = children ? {} : ({ size: "icon", variant: "ghost" } as const);
  return (
    <Button {...look} icon={copied ? <Check /> : <Copy />} onClick={copy} {...props}>
      {children}
      <Announcement copied={copied} />
    </Button>
  );
}

export function CopyId({ id, className }: { id: string; className?: string }): ReactNode {
  const { copied, copy } = useCopy(id);
  return (
    <button
      type="button"
      aria-label={`Copy ${id}`}
      onClick={copy}
      className={cn(
        "group/copy relative inline-flex h-5 max-w-full items-center gap-1 rounded-sm align-top font-mono text-xs text-muted hover:text-ink",
        className,
      )}
    >
      <span className="truncate">{id}</span>
      {copied ? (
        <Check className="size-3 shrink-0 text-ok" />
      ) : (
        <Copy className="size-3 shrink-0 opacity-0 group-hover/copy:opacity-100 group-focus-visible/copy:opacity-100" />
      )}
      <Announcement copied={copied} />
    </button>
  );
}
