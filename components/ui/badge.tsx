import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { TONE_BACKGROUND, TONE_TEXT, type Tone } from "./tone";

interface BadgeProps extends ComponentProps<"span"> {
  tone?: Tone;
  icon?: ReactNode;
  mono?: boolean;
}

export function Badge({ tone = "neutral", icon, mono, className, children, ...props }: BadgeProps): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-5 max-w-full items-center gap-1 rounded-sm px-1.5 align-top text-xs font-medium",
        "[&_svg]:size-3 [&_svg]:shrink-0 [&_svg]:stroke-[2.5]",
        TONE_BACKGROUND[tone],
        TONE_TEXT[tone],
        mono && "font-mono font-normal",
        className,
      )}
      {...props}
    >
      {icon}
      <span className="truncate">{children}</span>
    </span>
  );
}
