"use client";

import { type ReactNode, useActionState } from "react";
import { Button } from "@/components/ui/button";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import type { EntryState } from "@/lib/schemas/dashboard";

interface EntryFormProps {
  action(last: EntryState, form: FormData): Promise<EntryState>;
  submit: string;
  token?: string;
  next?: string;
  /** `true` asks for an address. A known one is shown, so that a password manager can save the pair. */
  email?: true | string;
  children?: ReactNode;
}

export function EntryForm({ action, submit, token, next, email, children }: EntryFormProps): ReactNode {
  const [state, dispatch, pending] = useActionState(action, null);
  const known = typeof email === "string";
  return (
    <form action={dispatch} className="grid grid-cols-1 gap-4">
      {token && <input type="hidden" name="token" value={token} />}
      {next && <input type="hidden" name="next" value={next} />}
      {email && (
        <FormField label="Email">
          <Input
            name="email"
            type="email"
            autoComplete="username"
            required
            autoFocus={!known}
            readOnly={known}
            defaultValue={known ? email : state?.email}
            className="read-only:bg-subtle read-only:text-muted"
          />
        </FormField>
      )}
      {children}
      {state && !pending && (
        <Notice tone="bad">
          <p className="first-letter:uppercase">{state.error}</p>
        </Notice>
      )}
      <Button type="submit" variant="primary" pending={pending}>
        {submit}
      </Button>
    </form>
  );
}
