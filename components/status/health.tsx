import { Check, CirclePause, Minus, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";

export const HEALTH_LOOKS = {
  healthy: { label: "Healthy", tone: "ok", icon: <Check /> },
  degraded: { label: "Degraded", tone: "warn", icon: <TriangleAlert /> },
  failing: { label: "Failing", tone: "bad", icon: <OctagonAlert /> },
  disabled: { label: "Disabled", tone: "neutral", icon: <CirclePause /> },
  idle: { label: "Idle", tone: "neutral", icon: <Minus /> },
} as const;

export function HealthBadge({ health }: { health: keyof typeof HEALTH_LOOKS }): ReactNode {
  const { label, ...look } = HEALTH_LOOKS[health];
  return <Badge {...look}>{label}</Badge>;
}
