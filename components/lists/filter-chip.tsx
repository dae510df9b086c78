"use client";

import { Plus, X } from "lucide-react";
import { Popover } from "radix-ui";
import { type ComponentProps, type ReactNode, useState } from "react";
import type { z } from "zod";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Menu, MenuChoice } from "@/components/ui/menu";

interface ChipProps {
  label: string;
  /** The filter's value in words, if it is set. */
  shown: string | null;
  onClear: () => void;
}

/** Takes the props of a menu's or a popover's trigger. */
function Chip({ label, shown, onClear, ...trigger }: ChipProps & ComponentProps<"button">): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-7 max-w-full shrink-0 items-center rounded-md border border-line-strong text-xs font-medium",
        shown ? "bg-surface shadow-xs max-sm:order-first" : "border-dashed text-muted hover:bg-surface hover:text-ink",
      )}
    >
      <button type="button" className="flex h-full min-w-0 items-center gap-1.5 rounded-md px-2" {...trigger}>
        {!shown && <Plus className="size-3" />}
        <span className="whitespace-nowrap">{label}</span>{" "}
        {shown && <span className="max-w-72 truncate text-accent">{shown}</span>}
      </button>
      {shown && (
        <button
          type="button"
          aria-label={`Clear the ${label.toLowerCase()} filter`}
          onClick={(event) => {
            event.currentTarget.parentElement?.querySelector("button")?.focus();
            onClear();
          }}
          className="grid h-full w-6 shrink-0 place-items-center rounded-r-md border-l text-muted hover:bg-subtle hover:text-ink"
        >
          <X className="size-3" />
        </button>
      )}
    </span>
  );
}

/** A chip that opens a small form. */
export function FormChip({ children, ...chip }: ChipProps & { children: (close: () => void) => ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Chip {...chip} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`Filter by ${chip.label.toLowerCase()}`}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          className="z-60 w-76 rounded-lg border bg-surface p-3 shadow-lg motion-safe:animate-appear"
        >
          {children(() => setOpen(false))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

interface FilterProps<Value> {
  label: string;
  value: Value | null;
  onChange: (value: Value | null) => void;
}

export function ChoiceFilter<Value extends string>(
  props: FilterProps<Value> & { options: { value: Value; label: string }[] },
): ReactNode {
  const { label, value, options, onChange } = props;
  const shown = options.find((option) => option.value === value)?.label ?? null;
  return (
    <Menu align="start" trigger={<Chip label={label} shown={shown} onClear={() => onChange(null)} />}>
      <div className="max-h-[min(24rem,60vh)] overflow-y-auto">
        <MenuChoice label={label} value={value ?? ""} options={options} onChange={(next) => onChange(next as Value)} />
      </div>
    </Menu>
  );
}

interface TextFilterProps extends FilterProps<string> {
  schema: z.ZodType;
  placeholder: string;
}

function TextForm({ label, value, schema, placeholder, onChange }: TextFilterProps): ReactNode {
  const [text, setText] = useState(value ?? "");
  const [error, setError] = useState<string>();
  return (
    <form
      className="grid gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        const wanted = text.trim() || null;
        const fault = wanted && schema.safeParse(wanted).error?.issues[0]?.message;
        if (fault) setError(`${label} ${fault}.`);
        else onChange(wanted);
      }}
    >
      <FormField label={`${label} is exactly`} error={error}>
        <Input value={text} placeholder={placeholder} spellCheck={false} onChange={(e) => setText(e.target.value)} />
      </FormField>
      <Button type="submit" variant="primary">
        Apply
      </Button>
    </form>
  );
}

export function TextFilter(props: TextFilterProps): ReactNode {
  const { label, value, onChange } = props;
  return (
    <FormChip label={label} shown={value} onClear={() => onChange(null)}>
      {(close) => (
        <TextForm
          {...props}
          onChange={(next) => {
            onChange(next);
            close();
          }}
        />
      )}
    </FormChip>
  );
}

/** Give `onClear` while any filter is set. */
export function FilterBar({ onClear, children }: { onClear?: () => void; children: ReactNode }): ReactNode {
  return (
    <search
      aria-label="Filters"
      className="flex items-center gap-2 max-sm:-mx-4 max-sm:-my-1 max-sm:overflow-x-auto max-sm:px-4 max-sm:py-1 sm:flex-wrap"
    >
      {children}
      {onClear && (
        <Button size="sm" variant="ghost" onClick={onClear}>
          Clear all
        </Button>
      )}
    </search>
  );
}
