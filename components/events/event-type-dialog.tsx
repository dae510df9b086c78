"use client";

import { type ReactElement, type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { FormField } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { putEventTypeAction } from "@/lib/dashboard/actions/event-types";
import type { EventType } from "@/lib/schemas/event";

export function exampleText(known?: EventType): string {
  return known && known.example !== null ? JSON.stringify(known.example, null, 2) : "";
}

function EventTypeForm({ known, onSaved }: { known?: EventType; onSaved: () => void }): ReactNode {
  const act = useAct(putEventTypeAction, { inlineError: true, success: "Event type saved", onSuccess: onSaved });
  return (
    <form
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        const text = (name: string) => String(form.get(name)).trim();
        act.run({
          type: known?.type ?? text("type"),
          description: text("description") || null,
          firesWhen: text("firesWhen") || null,
          example: text("example") || "null",
        });
      }}
    >
      {!known && (
        <FormField label="Type" hint="If the catalogue has it already, its notes are replaced.">
          <Input name="type" required autoComplete="off" placeholder="invoice.paid" />
        </FormField>
      )}
      <FormField label="Description">
        <Textarea name="description" rows={2} defaultValue={known?.description ?? ""} />
      </FormField>
      <FormField label="Fires when" hint="Shown to someone who wonders why no such event has arrived.">
        <Textarea name="firesWhen" rows={2} defaultValue={known?.firesWhen ?? ""} />
      </FormField>
      <FormField label="Example" hint="A sample of the event's data, as JSON. Test events start from it.">
        <Textarea
          name="example"
          rows={7}
          spellCheck={false}
          className="font-mono text-xs/5"
          defaultValue={exampleText(known)}
        />
      </FormField>
      {act.error && <Notice tone="bad">{act.error.message}</Notice>}
      <DialogFooter>
        <Button type="submit" variant="primary" pending={act.pending}>
          Save
        </Button>
      </DialogFooter>
    </form>
  );
}

export function EventTypeDialog({ known, trigger }: { known?: EventType; trigger: ReactElement }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      wide
      open={open}
      onOpenChange={setOpen}
      trigger={trigger}
      title={known ? `Describe ${known.type}` : "Add an event type"}
      description="Every tenant can read these notes in its portal."
    >
      <EventTypeForm known={known} onSaved={() => setOpen(false)} />
    </Dialog>
  );
}
