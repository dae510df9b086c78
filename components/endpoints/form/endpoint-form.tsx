import { type ReactNode, type SubmitEvent, useState } from "react";
import { flushSync } from "react-dom";
import { useViewer } from "@/components/data/use-viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { sameHost } from "@/lib/domain/secrets/masking";
import type { SettingName } from "@/lib/schemas/endpoint";
import type { EndpointDetails } from "../with-endpoint";
import { destinationFields } from "./destination-fields";
import { type Draft, findFaults, type SectionProps } from "./draft";
import { eventsFields } from "./events-fields";
import { flowFields } from "./flow-fields";
import { faultsOf, LeftBehindNotice, leftBehindBy } from "./left-behind";
import { requestFields } from "./request-fields";
import { retriesFields } from "./retries-fields";
import { Section } from "./section";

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
  const destination = destinationFields({ ...section, viewer, urlNotice: left && <LeftBehindNotice {...left} /> });
  const events = eventsFields(section);
  const request = requestFields({ ...section, masksKeep: editing && !left?.headers.length, tenantReads });
  const retries = retriesFields(section);
  const flow = flowFields(section);
  // Each setting needs its field in one of the sections, or `null` there if the form does not offer it.
  ({ ...destination, ...events, ...request, ...retries, ...flow }) satisfies Record<SettingName, ReactNode>;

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
      <Section title="Destination" description="Where requests go, and whose they are." fields={destination} />
      <Section title="Events" description="Which of the tenant's events it gets." fields={events} />
      <Section title="Request" description="A JSON POST, signed as Standard Webhooks lays down." fields={request} />
      <Section title="Retries" description="Anything but a 2xx reply in time is tried again." fields={retries} />
      <Section
        title="Flow control"
        description="What exceeds a limit waits its turn. Nothing is dropped."
        fields={flow}
      />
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
