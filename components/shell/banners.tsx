"use client";

import { FlaskConical, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useOutage } from "@/components/data/use-outage";
import { useViewer } from "@/components/data/use-viewer";

const BANNER = "flex items-center justify-center gap-2 border-b px-4 py-1.5 text-xs font-medium *:size-3.5 *:shrink-0";

export function Banners(): ReactNode {
  const outage = useOutage();
  const { environment } = useViewer();
  return (
    <div className="sticky top-0 z-20">
      {outage && (
        <p role="alert" className={`${BANNER} bg-bad-soft text-bad`}>
          <Unplug />
          {outage} This page may be out of date, and will catch up by itself.
        </p>
      )}
      {environment === "test" && (
        <p className={`${BANNER} bg-warn-soft text-warn`}>
          <FlaskConical />
          Test environment. Nothing here touches live endpoints.
        </p>
      )}
    </div>
  );
}
