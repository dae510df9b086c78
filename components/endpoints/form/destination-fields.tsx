import type { ReactNode } from "react";
import type { useViewer } from "@/components/data/use-viewer";
import { Checkbox } from "@/components/ui/checkbox";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { MASK } from "@/lib/domain/secrets/masking";
import { DEFAULT_TENANT } from "@/lib/schemas/actor";
import type { SectionProps } from "./draft";
import { HALF_ROW } from "./section";

interface Props extends SectionProps {
  viewer: ReturnType<typeof useViewer>;
  /** What the URL as typed means for the stored values. */
  urlNotice: ReactNode;
}

export function destinationFields({ draft, faults, editing, set, viewer, urlNotice }: Props) {
  const offersHttp = !viewer.tenant && viewer.environment === "live" && /^\s*http:/i.test(draft.url);
  return {
    url: (
      <>
        <FormField
          label="URL"
          error={faults.url}
          hint={
            draft.url.includes(MASK) && !urlNotice
              ? `${MASK} stands for a stored value. Leave it in place to keep that value.`
              : "Redirects are not followed, so give the final address. user:password@ becomes Basic auth."
          }
        >
          <Input
            value={draft.url}
            onChange={(event) => set({ url: event.target.value })}
            inputMode="url"
            placeholder="https://example.com/webhooks"
            className="font-mono"
            autoFocus={!editing}
          />
        </FormField>
        {urlNotice}
      </>
    ),
    allowHttp: offersHttp && (
      <Checkbox
        label="Allow plain HTTP to a public address"
        hint="For an old receiver only. Anyone on the way can read the events."
        checked={draft.allowHttp}
        onChange={(allowHttp) => set({ allowHttp })}
      />
    ),
    description: (
      <FormField label="Description" error={faults.description}>
        <Input
          value={draft.description}
          onChange={(event) => set({ description: event.target.value })}
          placeholder="Optional, such as Billing sync"
        />
      </FormField>
    ),
    tenant: (
      <FormField
        className={HALF_ROW}
        label="Tenant"
        error={faults.tenant}
        hint="Whose events it gets. This cannot change later."
      >
        <Input
          value={viewer.tenant ?? draft.tenant}
          onChange={(event) => set({ tenant: event.target.value })}
          placeholder={DEFAULT_TENANT}
          disabled={editing || viewer.tenant !== null}
        />
      </FormField>
    ),
    externalId: (
      <FormField
        className={HALF_ROW}
        label="External id"
        error={faults.externalId}
        hint="Your own id for it, unique in the tenant."
      >
        <Input
          value={draft.externalId}
          onChange={(event) => set({ externalId: event.target.value })}
          placeholder="Optional"
        />
      </FormField>
    ),
    status: !editing && (
      <Checkbox
        label="Start disabled"
        hint="It gets nothing until you enable it, and can be pinged meanwhile."
        checked={draft.status === "disabled"}
        onChange={(disabled) => set({ status: disabled ? "disabled" : "enabled" })}
      />
    ),
  };
}
