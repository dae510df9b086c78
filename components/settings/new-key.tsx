"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { createKeyAction } from "@/lib/dashboard/actions/settings";
import { firstRequest } from "@/lib/domain/shell/first-request";
import { DEFAULT_TENANT, type Scope, scopeSchema } from "@/lib/schemas/actor";
import { type CreatedKey, createKeySchema } from "@/lib/schemas/key";
import { ActionForm } from "./action-form";

const SCOPE_HINTS: Record<Scope, string> = {
  "events:write": "Publish; edit event types",
  "events:read": "Read events and event types",
  "webhooks:read": "Read deliveries",
  "webhooks:write": "Replay, resend, recover, retry, cancel",
  "endpoints:read": "Read endpoints, diagnoses and routing",
  "endpoints:write": "Change endpoints; secrets; portal links",
  "metrics:read": "Scrape /api/metrics",
  admin: "Keys, the audit log, erasing payloads",
};

function KeyShownOnce({ created, publicUrl }: { created: CreatedKey; publicUrl: string }): ReactNode {
  return (
    <>
      <Notice tone="warn" title="Copy the key now">
        Only its hash is stored, so it cannot be shown again.
      </Notice>
      <CodeBlock label="API key" text={created.key} />
      <p className="-mb-2">
        <span className="font-medium">Try it.</span>{" "}
        {created.scopes.includes("events:write") && (
          <span className="text-muted">
            This publishes a real event for the tenant {created.tenant ?? DEFAULT_TENANT}.
          </span>
        )}
      </p>
      <CodeBlock label="curl command" text={firstRequest(publicUrl, created)} className="whitespace-pre" />
    </>
  );
}

function KeyForm({ publicUrl }: { publicUrl: string }): ReactNode {
  const [scopes, setScopes] = useState(() => createKeySchema.shape.scopes.parse(undefined));
  const toggle = (scope: Scope, on: boolean) =>
    setScopes(scopeSchema.options.filter((other) => (other === scope ? on : scopes.includes(other))));
  return (
    <ActionForm
      action={createKeyAction}
      input={(field) => ({ name: field("name"), tenant: field("tenant").trim() || null, scopes })}
      submit="Create key"
      done={(created) => <KeyShownOnce created={created} publicUrl={publicUrl} />}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <FormField label="Name" hint="What will use it.">
          <Input name="name" required autoComplete="off" placeholder="Billing service" />
        </FormField>
        <FormField label="Tenant" hint="Optional. Limits the key to one customer.">
          <Input name="tenant" autoComplete="off" placeholder="Every tenant" />
        </FormField>
      </div>
      <fieldset className="grid gap-x-4 gap-y-3 sm:grid-cols-2">
        <legend className="mb-2 font-medium">
          Scopes <span className="font-normal text-muted">(none implies another)</span>
        </legend>
        {scopeSchema.options.map((scope) => (
          <Checkbox
            key={scope}
            label={<span className="font-mono text-xs">{scope}</span>}
            hint={SCOPE_HINTS[scope]}
            checked={scopes.includes(scope)}
            onChange={(on) => toggle(scope, on)}
          />
        ))}
      </fieldset>
    </ActionForm>
  );
}

export function NewKey({ publicUrl }: { publicUrl: string }): ReactNode {
  const { environment } = useViewer();
  const trigger = (
    <Button variant="primary" icon={<Plus />}>
      New key
    </Button>
  );
  return (
    <Dialog wide trigger={trigger} title={`New ${environment} key`}>
      <KeyForm publicUrl={publicUrl} />
    </Dialog>
  );
}
