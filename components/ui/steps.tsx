import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";

export function Steps({ children }: { children: ReactNode }): ReactNode {
  return <ol className="[counter-reset:step]">{children}</ol>;
}

interface StepProps {
  title: string;
  description?: ReactNode;
  done?: boolean;
  /** It cannot be taken yet, so only its title shows. */
  waiting?: boolean;
  children?: ReactNode;
}

export function StepItem({ title, description, done, waiting, children }: StepProps): ReactNode {
  return (
    <li
      aria-label={title}
      className="group/step relative grid grid-cols-[auto_minmax(0,1fr)] gap-3 pb-6 [counter-increment:step] last:pb-0"
    >
      <span className="absolute top-7 bottom-1 left-3 w-px bg-line group-last/step:hidden" />
      <span
        className={cn(
          "grid size-6 place-items-center rounded-full text-xs font-medium",
          done ? "bg-ok-soft text-ok" : "before:content-[counter(step)]",
          !done && (waiting ? "border text-muted" : "bg-ink text-surface"),
        )}
      >
        {done && <Check role="img" aria-label="Done" className="size-3.5 stroke-3" />}
      </span>
      <div className="grid grid-cols-1 gap-2">
        <div>
          <h3 className={cn("text-base/6 font-medium", waiting && "text-muted")}>{title}</h3>
          {!waiting && description && <p className="text-muted wrap-anywhere">{description}</p>}
        </div>
        {!waiting && children}
      </div>
    </li>
  );
}
