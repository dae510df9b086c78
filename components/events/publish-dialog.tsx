"use client";

import { Zap } from "lucide-react";
import { type ReactElement, type ReactNode, useId, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { useRead } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { FormField } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { useNavigate } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { publishEventAction } from "@/lib/dashboard/actions/events";
import { counted } from "@/lib/domain/wording";
import { EVENT_TYPES_INPUT } from "./params";

const SAMPLE = { hello: "world" };

function PublishForm({ initialType }: { initialType: string }): ReactNode {
  const { environment } = useViewer();
  const navigate = useNavigate();
  const suggestions = useId();
  const types = useRead("eventTypes", EVENT_TYPES_INPUT, { pollMs: false }).data?.data ?? [];
  const [type, setType] = useState(initialType);
  const [tenant, setTenant] = useState("");
  const [reference, setReference] = useState("");
  const [typed, setTyped] = useState<string>();
  const data = typed ?? JSON.stringify(types.find((known) => known.type === type)?.example ?? SAMPLE, null, 2);
  const act = useAct(publishEventAction, {
    inlineError: true,
    success: ({ deliveryCount }) => `Event published and queued for ${counted(deliveryCount, "endpoint")}`,
    onSuccess: ({ id }) => navigate(`/events/${id}`),
  });
  return (
    <form
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        act.run({ type: type.trim(), tenant: tenant.trim() || null, reference: reference.trim() || null, data });
      }}
    >
      <FormField label="Type">
        <Input
          required
          list={suggestions}
          autoComplete="off"
          placeholder="invoice.paid"
          value={type}
          onChange={(e) => setType(e.target.value)}
        />
      </FormField>
      <datalist id={suggestions}>
        {types.map((known) => (
          <option key={known.type} value={known.type} />
        ))}
      </datalist>
      <div className="grid gap-4 sm:grid-cols-2">
        <FormField label="Tenant">
          <Input placeholder="default" value={tenant} onChange={(e) => setTenant(e.target.value)} />
        </FormField>
        <FormField label="Reference">
          <Input placeholder="Optional" value={reference} onChange={(e) => setReference(e.target.value)} />
        </FormField>
      </div>
      <FormField label="Data" hint="Any JSON. It is sent exactly as typed.">
        <Textarea
          required
          rows={8}
          spellCheck={false}
          className="font-mono text-xs/5"
          value={data}
          onChange={(e) => setTyped(e.target.value)}
        />
      </FormField>
      {act.error && <Notice tone="bad">{act.error.message}</Notice>}
      <DialogFooter>
        <Button type="submit" variant="primary" pending={act.pending || act.data !== undefined}>
          Publish to {environment}
        </Button>
      </DialogFooter>
    </form>
  );
}

export function PublishDialog({ type = "", trigger }: { type?: string; trigger?: ReactElement }): ReactNode {
  const { whyNot } = useViewer();
  return (
    <Dialog
      wide
      title="Publish a test event"
      description="It is a real event: every endpoint of the tenant that subscribes to its type will receive it."
      trigger={
        trigger ?? (
          <Button icon={<Zap />} disabledReason={whyNot("events.publish")}>
            Publish a test event
          </Button>
        )
      }
    >
      <PublishForm initialType={type} />
    </Dialog>
  );
}
