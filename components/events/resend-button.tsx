"use client";

import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { resendEventAction } from "@/lib/dashboard/actions/events";
import type { DeliveryStatus } from "@/lib/schemas/delivery";

export function whyNotSend(endpoint: "enabled" | "disabled" | "deleted", payloadKept: boolean): string | undefined {
  if (endpoint === "deleted") return "The endpoint was deleted.";
  if (!payloadKept) return "The payload is no longer kept.";
  return endpoint === "disabled" ? "The endpoint is disabled. Enable it first." : undefined;
}

/** When a resend would be a repeat, which is asked about first. */
const REPEATS: Partial<Record<DeliveryStatus, string>> = {
  succeeded: "The endpoint has already accepted it.",
  pending: "A delivery of it is still waiting, and can be retried instead.",
  delivering: "A delivery of it is on its way.",
};

interface Props extends Pick<ButtonProps, "disabledReason" | "size"> {
  eventId: string;
  endpointId: string;
  /** Of the event's newest delivery to that endpoint. */
  latest: DeliveryStatus | undefined;
}

export function ResendButton({ eventId, endpointId, latest, ...look }: Props): ReactNode {
  const act = useAct(resendEventAction, { success: "Resend queued" });
  const run = () => act.run({ id: eventId, webhookId: endpointId });
  const repeats = latest && REPEATS[latest];
  const button = (
    <Button icon={<Send />} pending={act.pending} onClick={repeats ? undefined : run} {...look}>
      Resend
    </Button>
  );
  if (!repeats) return button;
  return (
    <Confirm
      trigger={button}
      variant="primary"
      title="Send this event again?"
      description={`${repeats} A resend has the same webhook-id, so a receiver that drops duplicates will act on only one.`}
      confirmLabel="Resend"
      onConfirm={run}
    />
  );
}
