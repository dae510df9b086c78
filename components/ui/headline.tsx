import type { ReactNode } from "react";
import { cn } from "./cn";
import { TONE_BACKGROUND, TONE_TEXT, type Tone } from "./tone";

interface Props {
  tone: Tone;
  icon: ReactNode;
  title: string;
  children?: ReactNode;
}

/** The one sentence that a screen exists to say. */
export function Headline({ tone, icon, title, children }: Props): ReactNode {
  return (
    <div className="flex min-w-0 gap-3">
      <span
        className={cn(
          "grid size-9 shrink-0 place-items-center rounded-lg *:size-4.5",
          TONE_BACKGROUND[tone],
          TONE_TEXT[tone],
        )}
      >
        {icon}
      </span>
      <div className="min-w-0 self-center wrap-anywhere">
        <h2 className="text-lg font-semibold tracking-tight">{title}</h2>
        <div className="text-muted">{children}</div>
      </div>
    </div>
  );
}
