import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { MASK } from "@/lib/domain/secrets/masking";
import type { SectionProps } from "./draft";

export interface HeadersProps extends SectionProps {
  /** Whether a mask keeps its stored value. */
  masksKeep: boolean;
  /** Whether staff are editing an endpoint whose URL its tenant chose. */
  tenantReads: boolean;
}

export function HeadersField({ draft: { headers }, faults, masksKeep, tenantReads, set }: HeadersProps): ReactNode {
  const change = (key: number, part: { name: string } | { value: string }) =>
    set({ headers: headers.map((header) => (header.key === key ? { ...header, ...part } : header)) });
  const add = () => set({ headers: [...headers, { key: (headers.at(-1)?.key ?? 0) + 1, name: "", value: "" }] });

  return (
    <fieldset className="grid min-w-0 gap-1.5">
      <legend className="mb-1.5 font-medium">Custom headers</legend>
      {tenantReads && <Notice>The tenant chose this URL, so it can read any header value that is sent there.</Notice>}
      {headers.map(({ key, name, value }, index) => (
        <div key={key} className="grid grid-cols-[2fr_3fr_auto] items-center gap-2 font-mono">
          <Input
            aria-label={`Header ${index + 1} name`}
            aria-invalid={faults.headers ? true : undefined}
            placeholder="Authorization"
            value={name}
            onChange={(event) => change(key, { name: event.target.value })}
          />
          <Input
            aria-label={`Header ${index + 1} value`}
            placeholder="Bearer …"
            value={value}
            onChange={(event) => change(key, { value: event.target.value })}
          />
          <Button
            size="icon"
            variant="ghost"
            icon={<X />}
            aria-label={`Remove header ${index + 1}`}
            onClick={() => set({ headers: headers.filter((header) => header.key !== key) })}
          />
        </div>
      ))}
      {faults.headers && (
        <p role="alert" className="text-xs text-bad wrap-anywhere">
          {faults.headers}
        </p>
      )}
      <div className="flex items-center gap-3">
        <Button size="sm" icon={<Plus />} onClick={add}>
          Add header
        </Button>
        <p className="text-xs text-muted">
          {masksKeep ? `Leave ${MASK} in place to keep a stored value.` : "Values are encrypted and not shown again."}
        </p>
      </div>
    </fieldset>
  );
}
