import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

interface EntryCardProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of every screen that is seen before signing in. */
export function EntryCard({ title, description, footer, children }: EntryCardProps): ReactNode {
  return (
    <main className="mx-auto grid min-h-dvh w-full max-w-100 grid-cols-1 content-start gap-6 px-4 py-[14vh]">
      <div className="text-center">
        <Logo />
      </div>
      <div className="grid grid-cols-1 gap-4 rounded-xl border bg-surface p-6 shadow-xs">
        <div className="grid gap-1 wrap-anywhere">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="px-4 text-center text-muted">{footer}</p>}
    </main>
  );
}
