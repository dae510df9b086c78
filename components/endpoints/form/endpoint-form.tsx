import { type ReactNode, type SubmitEvent, useState } from "react";
import { flushSync } from "react-dom";
import { useViewer } from "@/components/data/use-viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { sameHost } from "@/lib/domain/secrets/masking";
import type { EndpointDetails } from "../with-endpoint";
import { DestinationSection } from "./destination-section";
import { type Draft, findFaults, type SectionProps } from "./draft";
import { EventsSection } from "./events-section";
import { FlowSection } from "./flow-section";
import { faultsOf, LeftBehindNotice, leftBehindBy } from "./left-behind";
import { RequestSection } from "./request-section";
import { RetriesSection } from "./retries-section";

interface Props {
  initial: Draft;
  editing: boolean;
  /** The endpoint that is being edited, with its masks. */
  stored?: EndpointDetails;
  cancelHref: string;
  saving: { pending: boolean; error: Error | null };
  onSave(draft: Draft): void;
}

/** The URL is the tenant's until staff give it another host. */
function staysTenants({ urlSetByTenant, url }: EndpointDetails, typed: string): boolean {
  return urlSetByTenant && (!URL.canParse(typed) || sameHost(typed, url));
}

export function EndpointForm({ initial, editing, stored, cancelHref, saving, onSave }: Props): ReactNode {
  const viewer = useViewer();
  const denied = viewer.whyNot("endpoints.edit");
  const [draft, setDraft] = useState(initial);
  // Nobody is told of a fault in a field that they have not finished typing.
  const [submitted, setSubmitted] = useState(false);
  const left = stored && viewer.tenant !== null ? leftBehindBy(stored, draft) : null;
  const tenantReads = stored !== undefined && viewer.tenant === null && staysTenants(stored, draft.url);
  const faults = { ...faultsOf(left), ...findFaults(draft) };
  const section: SectionProps = {
    draft,
    editing,
    faults: submitted ? faults : {},
    set: (changes) => setDraft((current) => ({ ...current, ...changes })),
  };

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    flushSync(() => setSubmitted(true));
    if (Object.keys(faults).length === 0) onSave(draft);
    else event.currentTarget.querySelector<HTMLElement>("[aria-invalid]")?.focus();
  }

  return (
    <form
      noValidate
      autoComplete="off"
      spellCheck={false}
      onSubmit={submit}
      className="max-w-5xl rounded-lg border bg-surface"
    >
      <DestinationSection {...section} urlNotice={left && <LeftBehindNotice {...left} />} />
      <EventsSection {...section} />
      <RequestSection {...section} masksKeep={editing && !left?.headers.length} tenantReads={tenantReads} />
      <RetriesSection {...section} />
      <FlowSection {...section} />
      <div className="sticky bottom-0 -mt-px grid gap-3 rounded-b-lg border-t bg-surface px-4 py-3 md:px-6">
        {saving.error && (
          <Notice tone="bad" title="Not saved">
            {saving.error.message}
          </Notice>
        )}
        <div className="flex justify-end gap-2">
          <ButtonLink href={cancelHref}>Cancel</ButtonLink>
          <Button type="submit" variant="primary" pending={saving.pending} disabledReason={denied}>
            {editing ? "Save changes" : "Add endpoint"}
          </Button>
        </div>
      </div>
    </form>
  );
}
