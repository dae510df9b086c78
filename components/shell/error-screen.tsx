"use client";

import { type ReactNode, useEffect } from "react";
import { CouldNotLoad } from "@/components/ui/states";
import { DATABASE_AWAY_DIGEST } from "@/lib/schemas/dashboard";

const RETRY_MS = 3000;

export function ErrorScreen({ error, retry }: { error: Error & { digest?: string }; retry: () => void }): ReactNode {
  const outage = error.digest?.split(DATABASE_AWAY_DIGEST)[1];
  useEffect(() => {
    if (!outage) return;
    const timer = setInterval(retry, RETRY_MS);
    return () => clearInterval(timer);
  }, [outage, retry]);

  const message = outage
    ? `${outage}. Accepted events are safe, and this page comes back by itself when the database does.`
    : "Something went wrong. The server's log has the details.";
  return (
    <div className="pt-[12vh]">
      <h1 className="sr-only">Error</h1>
      <CouldNotLoad what="this page" error={{ message }} onRetry={retry} />
    </div>
  );
}
