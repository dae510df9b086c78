"use client";

import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { resend } from "@/app/(dashboard)/events/actions";
import { useAct } from "@/components/data/use-act";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";

export function whyNotSend(endpoint: "enabled" | "disabled" | "deleted", payloadKept: boolean): string | undefined {
  if (endpoint === "deleted") return "The endpoint was deleted.";
  if (!payloadKept) return "The payload is no longer kept.";
  return endpoint === "disabled" ? "The endpoint is disabled. Enable it first." : undefined;
}

interface Props extends Pick<ButtonProps, "disabledReason" | "size"> {
  eventId: string;
  webhookId: string;
  /** The endpoint has already accepted this event, so sending it again is asked about first. */
  received: boolean;
}

export function ResendButton({ eventId, webhookId, received, ...look }: Props): ReactNode {
  const act = useAct(resend, { success: "Resend queued" });
  const run = () => act.run({ id: eventId, webhookId });
  const button = (
    <Button icon={<Send />} pending={act.pending} onClick={received ? undefined : run} {...look}>
      Resend
    </Button>
  );
  if (!received) return button;
  return (
    <Confirm
      trigger={button}
      variant="primary"
      title="Send this event again?"
      description="The endpoint has already accepted it. It will arrive with the same webhook-id, so a receiver that drops duplicates will ignore it."
      confirmLabel="Resend"
      onConfirm={run}
    />
  );
}
