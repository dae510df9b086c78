"use client";

import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { cn } from "./cn";

const ITEM = cn(
  "flex cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-subtle",
  "data-disabled:cursor-not-allowed data-disabled:text-muted [&_svg]:size-3.5 [&_svg]:shrink-0",
);

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="z-60 min-w-48 max-w-72 rounded-lg border bg-surface p-1 shadow-lg motion-safe:animate-appear"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps {
  icon?: ReactNode;
  danger?: boolean;
  disabledReason?: string | false | null;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({ icon, danger, disabledReason, onSelect, children }: MenuItemProps): ReactNode {
  return (
    <Radix.Item disabled={Boolean(disabledReason)} onSelect={onSelect} className={cn(ITEM, danger && "text-bad")}>
      {icon}
      <span>
        {children}
        {disabledReason && <span className="block text-xs">{disabledReason}</span>}
      </span>
    </Radix.Item>
  );
}

interface MenuChoiceProps {
  label: string;
  value: string;
  options: { value: string; label: string; icon?: ReactNode }[];
  onChange: (value: string) => void;
}

export function MenuChoice({ label, value, options, onChange }: MenuChoiceProps): ReactNode {
  return (
    <Radix.RadioGroup aria-label={label} value={value} onValueChange={onChange}>
      <Radix.Label className="px-2 py-1 text-xs text-muted">{label}</Radix.Label>
      {options.map((option) => (
        <Radix.RadioItem key={option.value} value={option.value} className={ITEM}>
          {option.icon}
          {option.label}
          <Radix.ItemIndicator className="ml-auto">
            <Check />
          </Radix.ItemIndicator>
        </Radix.RadioItem>
      ))}
    </Radix.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
