import { Ban, Check, Clock, Send, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";

const STATUSES = {
  pending: { label: "Pending", tone: "warn", icon: <Clock /> },
  delivering: { label: "Delivering", tone: "accent", icon: <Send /> },
  succeeded: { label: "Succeeded", tone: "ok", icon: <Check /> },
  failed: { label: "Failed", tone: "bad", icon: <X /> },
  canceled: { label: "Canceled", tone: "neutral", icon: <Ban /> },
} as const;

export function DeliveryStatusBadge({ status }: { status: keyof typeof STATUSES }): ReactNode {
  const { label, ...look } = STATUSES[status];
  return <Badge {...look}>{label}</Badge>;
}
