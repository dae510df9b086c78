"use client";

import type { ReactNode } from "react";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { PASSWORD_LENGTH } from "@/lib/schemas/user";

interface PasswordProps {
  label?: string;
  name?: string;
}

export function CurrentPassword({ label = "Password", name = "password" }: PasswordProps): ReactNode {
  return (
    <FormField label={label}>
      <Input name={name} type="password" autoComplete="current-password" required />
    </FormField>
  );
}

export function NewPassword({ label = "Password", name = "password" }: PasswordProps): ReactNode {
  return (
    <FormField label={label} hint={`At least ${PASSWORD_LENGTH.min} characters.`}>
      <Input name={name} type="password" autoComplete="new-password" required minLength={PASSWORD_LENGTH.min} />
    </FormField>
  );
}
