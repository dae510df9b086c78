"use client";

import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code";
import { Time } from "@/components/ui/time";
import type { OneTimeLink } from "@/lib/schemas/portal";

export function LinkShownOnce({ label, link }: { label: string; link: OneTimeLink }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2">
      <CodeBlock label={label} text={link.url} className="break-all" />
      <p className="text-muted">
        Copy it now: it is not shown again. It works once, for whoever opens it, and expires{" "}
        <Time at={link.expiresAt} />.
      </p>
    </div>
  );
}
