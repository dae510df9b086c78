import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { Tooltip } from "@/components/ui/tooltip";
import { CAUSES } from "@/lib/domain/causes/catalogue";
import type { Cause } from "@/lib/schemas/attempt";

/** A cause in words, with its fix on hover. */
export function CauseLabel({ cause, className }: { cause: Cause; className?: string }): ReactNode {
  return (
    <Tooltip content={CAUSES[cause].fix}>
      <span className={cn("truncate", className)}>{CAUSES[cause].title}</span>
    </Tooltip>
  );
}

export function StatusCode({ code }: { code: number }): ReactNode {
  return (
    <Badge mono tone={code >= 200 && code < 300 ? "ok" : "bad"}>
      {code}
    </Badge>
  );
}
