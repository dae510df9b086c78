"use client";

import { type FormEvent, type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { DialogFooter } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/schemas/dashboard";

interface ActionFormProps<Input, Output> {
  action: Action<Input, Output>;
  /** Builds the action's input from the form's named fields. */
  input(field: (name: string) => string): Input;
  submit: string;
  /** Takes the form's place after a success. */
  done(output: Output): ReactNode;
  children: ReactNode;
}

export function ActionForm<Input, Output>(props: ActionFormProps<Input, Output>): ReactNode {
  const { action, input, submit, done, children } = props;
  const [result, setResult] = useState<{ output: Output }>();
  const act = useAct(action, { inlineError: true, onSuccess: (output) => setResult({ output }) });

  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    act.run(input((name) => String(fields.get(name))));
  }

  if (result) return done(result.output);
  return (
    // Were it sent before the page is interactive, the default method would put its fields in the URL.
    <form method="post" onSubmit={send} className="grid grid-cols-1 gap-4">
      {children}
      {act.error && <Notice tone="bad">{act.error.message}</Notice>}
      <DialogFooter>
        <Button type="submit" variant="primary" pending={act.pending}>
          {submit}
        </Button>
      </DialogFooter>
    </form>
  );
}
