"use client";

import { Slot } from "radix-ui";
import { type ReactElement, type ReactNode, useId } from "react";
import { cn } from "./cn";

interface FormFieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string | null;
  className?: string;
  /** One control, which gets the label, the hint and the error. */
  children: ReactElement;
}

export function FormField({ label, hint, error, className, children }: FormFieldProps): ReactNode {
  const id = useId();
  const note = error || hint;
  return (
    <div className={cn("grid min-w-0 content-start gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <Slot.Root id={id} aria-invalid={error ? true : undefined} aria-describedby={note ? `${id}-note` : undefined}>
        {children}
      </Slot.Root>
      {note && (
        <p
          id={`${id}-note`}
          role={error ? "alert" : undefined}
          className={cn("text-xs wrap-anywhere", error ? "text-bad" : "text-muted")}
        >
          {note}
        </p>
      )}
    </div>
  );
}
