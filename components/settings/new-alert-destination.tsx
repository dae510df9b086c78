"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { createEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";
import type { CreatedEndpoint } from "@/lib/schemas/endpoint";
import { ActionForm } from "./action-form";

const KINDS = {
  slack: {
    hint: "The incoming-webhook URL of a channel, in Slack or any chat that takes Slack's format.",
    placeholder: "https://hooks.slack.com/services/…",
  },
  envelope: {
    hint: "Gets each alert as a signed JSON event, with the endpoint's id, its tenant, the cause and a link.",
    placeholder: "https://example.com/alerts",
  },
};

function Added({ endpoint }: { endpoint: CreatedEndpoint }): ReactNode {
  return (
    <>
      <Notice tone="ok" title="Destination added">
        Send it a test from the list.
      </Notice>
      {endpoint.payloadFormat === "envelope" && (
        <>
          <p className="-mb-2 font-medium">Verify alerts with this secret</p>
          <CodeBlock label="secret" text={endpoint.secret} />
        </>
      )}
    </>
  );
}

export function NewAlertDestination(): ReactNode {
  const [payloadFormat, setPayloadFormat] = useState<keyof typeof KINDS>("slack");
  const { hint, placeholder } = KINDS[payloadFormat];
  const trigger = (
    <Button variant="primary" icon={<Plus />}>
      Add destination
    </Button>
  );
  return (
    <Dialog trigger={trigger} title="Add an alert destination">
      <ActionForm
        action={createEndpointAction}
        input={(field) => ({ url: field("url"), description: field("name"), payloadFormat, tenant: SYSTEM_TENANT })}
        submit="Save destination"
        done={(endpoint) => <Added endpoint={endpoint} />}
      >
        <Segmented
          label="Format"
          value={payloadFormat}
          onChange={setPayloadFormat}
          options={[
            { value: "slack", label: "Slack message" },
            { value: "envelope", label: "Signed JSON" },
          ]}
        />
        <FormField label="URL" hint={hint}>
          <Input name="url" type="url" required autoComplete="off" placeholder={placeholder} />
        </FormField>
        <FormField label="Name" hint="Optional.">
          <Input name="name" autoComplete="off" placeholder="#on-call" />
        </FormField>
      </ActionForm>
    </Dialog>
  );
}
