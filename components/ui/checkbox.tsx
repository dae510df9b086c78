"use client";

import { Check, Minus } from "lucide-react";
import { Checkbox as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";

interface CheckboxProps extends Omit<ComponentProps<typeof Radix.Root>, "onCheckedChange" | "onChange"> {
  /** Without one, give `aria-label`. */
  label?: ReactNode;
  hint?: ReactNode;
  onChange?: (checked: boolean) => void;
}

export function Checkbox({ label, hint, onChange, ...props }: CheckboxProps): ReactNode {
  const id = useId();
  const box = (
    <Radix.Root
      id={id}
      aria-describedby={hint ? `${id}-hint` : undefined}
      onCheckedChange={(checked) => onChange?.(checked === true)}
      className="grid size-4 shrink-0 place-items-center rounded-sm border border-ink bg-ink text-surface disabled:cursor-not-allowed disabled:opacity-40 data-[state=unchecked]:border-muted/70 data-[state=unchecked]:bg-surface"
      {...props}
    >
      <Radix.Indicator className="*:size-3 *:stroke-3">
        {props.checked === "indeterminate" ? <Minus /> : <Check />}
      </Radix.Indicator>
    </Radix.Root>
  );
  if (!label) return box;
  return (
    <div className="relative grid grid-cols-[auto_1fr] items-center gap-x-2 gap-y-0.5">
      {box}
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && (
        <p id={`${id}-hint`} className="col-start-2 text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}
