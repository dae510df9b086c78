import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { TONE_BACKGROUND, TONE_TEXT, type Tone } from "./tone";

const ICONS = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Notice({ tone = "neutral", title, action, className, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={cn("flex flex-wrap items-center gap-2 rounded-md px-3 py-2.5", TONE_BACKGROUND[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon className={cn("mt-0.5 size-4 shrink-0", TONE_TEXT[tone])} />
        <div className="min-w-0 flex-1 wrap-anywhere">
          {title && <p className={cn("font-medium", tone !== "neutral" && TONE_TEXT[tone])}>{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}
