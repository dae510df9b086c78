"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Badge } from "@/components/ui/badge";
import { Segmented } from "@/components/ui/segmented";
import { useSection } from "./navigation";

const ENVIRONMENTS = [
  { value: "live", label: "Live" },
  { value: "test", label: "Test" },
] as const;

export function EnvironmentSwitch(): ReactNode {
  const { environment, tenant, kind } = useViewer();
  const router = useRouter();
  const section = useSection();
  if (kind === "portal") return <Badge tone="accent">{tenant}</Badge>;
  return (
    <Segmented
      label="Environment"
      value={environment}
      options={ENVIRONMENTS}
      // An id or a filter from one environment means nothing in the other.
      onChange={(next) => router.push(next === "live" ? section : `${section}?env=${next}`)}
      className="lg:w-full"
    />
  );
}
