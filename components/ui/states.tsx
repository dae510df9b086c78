"use client";

import { CloudAlert, Inbox, RotateCw, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";

interface StateProps {
  icon?: ReactNode;
  title: string;
  /** The next step, in words. */
  children?: ReactNode;
  action?: ReactNode;
}

export function NothingYet({ icon = <Inbox />, title, children, action }: StateProps): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1 px-4 py-10 text-center">
      <div className="mb-2 grid size-9 place-items-center rounded-lg border bg-canvas text-muted *:size-4">{icon}</div>
      <p className="text-base font-medium">{title}</p>
      {children && <div className="text-muted wrap-anywhere">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

/** `what` is a plural noun, such as "deliveries". */
export function NothingMatches({ what, onClear }: { what: string; onClear: () => void }): ReactNode {
  return (
    <NothingYet icon={<SearchX />} title={`No ${what} match`} action={<Button onClick={onClear}>Clear filters</Button>}>
      Loosen the filters, or check that you are in the right environment.
    </NothingYet>
  );
}

interface CouldNotLoadProps {
  what: string;
  error?: { message: string } | null;
  onRetry: () => unknown;
}

export function CouldNotLoad({ what, error, onRetry }: CouldNotLoadProps): ReactNode {
  const retry = (
    <Button icon={<RotateCw />} onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <NothingYet icon={<CloudAlert className="text-bad" />} title={`Could not load ${what}`} action={retry}>
        {error?.message ?? "Hookwell or its database did not answer."}
      </NothingYet>
    </div>
  );
}

function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="grid content-start gap-3 p-4">
      {["w-2/5", "w-4/5", "w-3/5"].map((width) => (
        <div key={width} className={cn("h-4 rounded-sm bg-subtle motion-safe:animate-pulse", width)} />
      ))}
    </div>
  );
}

interface LoadedProps<Data> {
  what: string;
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Keeps showing data that has arrived, even if a later refresh fails. */
export function Loaded<Data>({ what, query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <CouldNotLoad what={what} error={query.error} onRetry={query.refetch} /> : <Loading />;
}
