import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";

interface PageProps {
  title: ReactNode;
  /** Sits beside the title, such as a status. */
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
  children?: ReactNode;
}

/** A screen's header, and its sections evenly spaced below. */
export function PageFrame({ title, badge, description, actions, back, children }: PageProps): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4">
      <header className="grid grid-cols-1 gap-1 pb-1">
        {back && (
          <Link href={back.href} className="-ml-1 flex w-fit max-w-full items-center gap-0.5 text-muted hover:text-ink">
            <ChevronLeft className="size-4 shrink-0" />
            <span className="truncate">{back.label}</span>
          </Link>
        )}
        <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
          <div className={cn("grid min-w-0 flex-1 grid-cols-1 gap-1", description ? "basis-72" : "basis-32")}>
            <div className="flex min-h-8 flex-wrap items-center gap-x-2.5">
              <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
              {badge}
            </div>
            {description && <div className="text-muted">{description}</div>}
          </div>
          {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
        </div>
      </header>
      {children}
    </div>
  );
}
