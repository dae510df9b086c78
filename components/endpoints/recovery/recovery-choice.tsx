import { type ReactNode, useState } from "react";
import { useDebounce } from "use-debounce";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { counted } from "@/lib/domain/wording";
import type { RecoveryCounts, RecoveryInput, RecoveryKind } from "@/lib/schemas/recovery";
import { type Choices, MoreChoices, parseTypes } from "./more-choices";
import type { Span } from "./span-picker";

const TYPING_PAUSE_MS = 400;

const KINDS: { kind: RecoveryKind; label: string; hint: string }[] = [
  { kind: "failed", label: "failed", hint: "Given up on. They get a new delivery." },
  { kind: "missed", label: "missed", hint: "Published while it was disabled." },
  { kind: "pending", label: "waiting", hint: "Due for a retry later. They go now." },
];
const USUAL = KINDS.map(({ kind }) => kind);

function OtherCounts({ counts, unmatched }: { counts: RecoveryCounts; unmatched: boolean }): ReactNode {
  return (
    <>
      {unmatched && (
        <Notice>
          Includes {counted(counts.unmatched, "unmatched event")}, which it did not subscribe to at the time.
        </Notice>
      )}
      {counts.excluded > 0 && (
        <Notice>Leaves out {counted(counts.excluded, "event")} that its event types or filter no longer match.</Notice>
      )}
      {counts.unavailable > 0 && (
        <Notice tone="warn">
          {counted(counts.unavailable, "event")} cannot be sent: the payload is no longer kept.
        </Notice>
      )}
    </>
  );
}

interface Props {
  endpointId: string;
  enabled: boolean;
  span: Span;
  pending: boolean;
  onRecover: (request: RecoveryInput) => void;
}

/** What a recovery would send, counted by a dry run. */
export function RecoveryChoice({ endpointId, enabled, span, pending, onRecover }: Props): ReactNode {
  const [ticked, setTicked] = useState(USUAL);
  const [choices, setChoices] = useState<Choices>({ types: "", unmatched: false });
  const [typed] = useDebounce(choices.types, TYPING_PAUSE_MS);
  const eventTypes = parseTypes(typed);
  const extra: RecoveryKind[] = choices.unmatched ? ["unmatched"] : [];
  const scope = { ...span, eventTypes: eventTypes ?? [] };
  const preview = useRead(
    "recoveryPreview",
    { id: endpointId, ...scope, include: [...USUAL, ...extra] },
    { pollMs: false, enabled: eventTypes !== null },
  );
  const counting = typed !== choices.types || (eventTypes !== null && preview.isPlaceholderData);
  const include = [...ticked, ...extra];
  const choose = (kind: RecoveryKind, wanted: boolean) =>
    setTicked(wanted ? [...ticked, kind] : ticked.filter((other) => other !== kind));

  function whyNot(total: number): string | false {
    if (!eventTypes) return "Correct the event types first.";
    // With nothing counted it is still worth enabling this way: events may be missed until the click.
    return (enabled ? total : include.length) === 0 && "There is nothing to recover in this selection.";
  }

  return (
    <>
      <MoreChoices choices={choices} onChange={setChoices} />
      <Loaded what="the counts" query={preview}>
        {({ counts }) => {
          const total = include.reduce((sum, kind) => sum + counts[kind], 0);
          return (
            <>
              <div className="grid gap-2 sm:grid-cols-3">
                {KINDS.map(({ kind, label, hint }) => (
                  <div key={kind} className="rounded-md border p-3">
                    <Checkbox
                      label={`${formatCount(counts[kind])} ${label}`}
                      hint={hint}
                      checked={ticked.includes(kind)}
                      onChange={(wanted) => choose(kind, wanted)}
                    />
                  </div>
                ))}
              </div>
              <p className="text-xs text-muted">
                A waiting delivery stays owed. If the event types or filter no longer match it, it is not counted here,
                and goes out on its own schedule while the endpoint is enabled.
              </p>
              <OtherCounts counts={counts} unmatched={choices.unmatched && !preview.isPlaceholderData} />
              <Button
                variant="primary"
                className="mt-1 w-fit"
                pending={pending || counting}
                disabledReason={whyNot(total)}
                onClick={() => onRecover({ ...scope, include, enable: !enabled })}
              >
                {enabled ? "Recover" : "Enable and recover"} {counted(total, "event")}
              </Button>
            </>
          );
        }}
      </Loaded>
    </>
  );
}
