import { type ReactNode, useState } from "react";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { counted } from "@/lib/domain/wording";
import type { RecoveryInput, RecoveryKind } from "@/lib/schemas/recovery";
import type { Span } from "./span-picker";

const KINDS: { kind: RecoveryKind; label: string; hint: string }[] = [
  { kind: "failed", label: "failed", hint: "Given up on. They get a new delivery." },
  { kind: "missed", label: "missed", hint: "Published while it was disabled." },
  { kind: "pending", label: "waiting", hint: "Due for a retry later. They go now." },
];

interface Props {
  endpointId: string;
  enabled: boolean;
  span: Span;
  pending: boolean;
  onRecover: (request: RecoveryInput) => void;
}

/** What a recovery would send, counted by a dry run. */
export function RecoveryChoice({ endpointId, enabled, span, pending, onRecover }: Props): ReactNode {
  const preview = useRead("recoveryPreview", { id: endpointId, ...span }, { pollMs: false });
  const [include, setInclude] = useState(KINDS.map(({ kind }) => kind));
  const choose = (kind: RecoveryKind, wanted: boolean) =>
    setInclude(wanted ? [...include, kind] : include.filter((other) => other !== kind));

  return (
    <Loaded what="the counts" query={preview}>
      {({ counts }) => {
        const total = include.reduce((sum, kind) => sum + counts[kind], 0);
        const nothing = total === 0 && "There is nothing to recover in this selection.";
        return (
          <>
            <div className="grid gap-2 sm:grid-cols-3">
              {KINDS.map(({ kind, label, hint }) => (
                <div key={kind} className="rounded-md border p-3">
                  <Checkbox
                    label={`${formatCount(counts[kind])} ${label}`}
                    hint={hint}
                    checked={include.includes(kind)}
                    onChange={(wanted) => choose(kind, wanted)}
                  />
                </div>
              ))}
            </div>
            {counts.unavailable > 0 && (
              <Notice tone="warn">
                {counted(counts.unavailable, "event")} cannot be sent: the payload is no longer kept.
              </Notice>
            )}
            <Button
              variant="primary"
              className="mt-1 w-fit"
              pending={pending || preview.isPlaceholderData}
              disabledReason={enabled ? nothing : "Enable the endpoint first."}
              onClick={() => onRecover({ ...span, include })}
            >
              Recover {counted(total, "event")}
            </Button>
          </>
        );
      }}
    </Loaded>
  );
}
