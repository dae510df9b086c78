"use client";

import { LoaderCircle } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { toast } from "sonner";
import { cn } from "./cn";
import { Link } from "./link";
import { Tooltip } from "./tooltip";

const VARIANTS = {
  primary: "border-ink bg-ink text-surface shadow-xs hover:bg-ink/85",
  secondary: "border-line-strong bg-surface text-ink shadow-xs hover:bg-subtle",
  ghost: "border-transparent text-muted hover:bg-subtle hover:text-ink",
  danger: "border-bad bg-bad text-surface shadow-xs hover:bg-bad/90",
};

const SIZES = { md: "h-8 px-3", sm: "h-7 px-2 text-xs", icon: "size-7" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  /** An element such as `<Plus />`. */
  icon?: ReactNode;
}

function buttonClass({ variant = "secondary", size = "md" }: Look, className?: string): string {
  return cn(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border text-sm font-medium",
    "aria-disabled:cursor-not-allowed aria-disabled:opacity-55 [&_svg]:size-3.5 [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export interface ButtonProps extends Look, Omit<ComponentProps<"button">, "disabled"> {
  /** Why it cannot be used. There is no other way to disable a button. */
  disabledReason?: string | false | null;
  /** Shows a spinner and ignores further clicks. */
  pending?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon, disabledReason, pending, className, children, onClick, ...rest } = props;
  const blocked = Boolean(disabledReason || pending);

  function click(event: MouseEvent<HTMLButtonElement>): void {
    if (blocked || event.detail > 1) event.preventDefault();
    else onClick?.(event);
    // A touch screen has no hover to show the tooltip.
    if (disabledReason) toast(disabledReason, { id: disabledReason });
  }

  return (
    <Tooltip content={disabledReason || (size === "icon" && rest["aria-label"])}>
      <button
        type="button"
        aria-disabled={blocked || undefined}
        aria-description={disabledReason || undefined}
        className={buttonClass({ variant, size }, className)}
        onClick={click}
        {...rest}
      >
        {pending ? <LoaderCircle className="animate-spin" /> : icon}
        {children}
      </button>
    </Tooltip>
  );
}

export function ButtonLink(props: Look & ComponentProps<typeof Link> & Pick<ButtonProps, "disabledReason">): ReactNode {
  const { variant, size, icon, className, children, disabledReason, ...rest } = props;
  if (disabledReason) return <Button {...{ variant, size, icon, className, disabledReason }}>{children}</Button>;
  return (
    <Link className={buttonClass({ variant, size }, className)} {...rest}>
      {icon}
      {children}
    </Link>
  );
}
