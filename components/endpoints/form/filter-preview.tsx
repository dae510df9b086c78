import { Check, Minus } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/domain/wording";
import { type Draft, findFaults, toInput } from "./draft";

function Mismatches({ sentences }: { sentences: string[] }): ReactNode {
  if (sentences.length === 0) return null;
  return (
    <Notice tone="warn" title="A number never equals a string" className="rounded-none border-b">
      {[...new Set(sentences)].map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </Notice>
  );
}

export function FilterPreview({ draft }: { draft: Draft }): ReactNode {
  const { tenant, eventTypes, filter } = toInput(draft);
  const faults = findFaults(draft);
  const fault = faults.filter ?? faults.eventTypes ?? faults.tenant;
  const preview = useRead("filterPreview", { tenant, eventTypes, filter }, { enabled: !fault, pollMs: false });
  if (fault) return <Notice title="No preview yet">{fault}</Notice>;
  return (
    <Loaded what="recent events" query={preview}>
      {(events) =>
        events.length === 0 ? (
          <Notice>This tenant has no recent events of these types to try the filter on.</Notice>
        ) : (
          <div className="overflow-clip rounded-md border">
            <p role="status" className="border-b bg-canvas px-3 py-2 font-medium">
              {events.filter(({ matches }) => matches).length} of {counted(events.length, "recent event")} would be sent
            </p>
            <Mismatches sentences={events.flatMap(({ mismatches }) => mismatches)} />
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it. */}
            <ul tabIndex={0} aria-label="Recent events" className="max-h-64 divide-y overflow-y-auto -outline-offset-2">
              {events.map(({ id, type, createdAt, excerpt, matches }) => (
                <li
                  key={id}
                  className="grid grid-cols-[5rem_minmax(0,1fr)_auto] items-center gap-x-2 px-3 py-1.5 text-xs"
                >
                  <span className="row-span-2">
                    {matches ? (
                      <Badge tone="ok" icon={<Check />}>
                        Match
                      </Badge>
                    ) : (
                      <Badge icon={<Minus />}>Skipped</Badge>
                    )}
                  </span>
                  <span className="truncate font-medium">{type}</span>
                  <Time at={createdAt} className="text-muted" />
                  <code title={excerpt} className="col-span-2 truncate text-muted">
                    {excerpt}
                  </code>
                </li>
              ))}
            </ul>
          </div>
        )
      }
    </Loaded>
  );
}
