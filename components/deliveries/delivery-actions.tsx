"use client";

import { Ban, FastForward, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { PAYLOAD_FORMATS } from "@/components/endpoints/payload-formats";
import { ResendButton, whyNotSend } from "@/components/events/resend-button";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Notice } from "@/components/ui/notice";
import { cancelDeliveryAction, replayDeliveryAction, retryDeliveryAction } from "@/lib/dashboard/actions/deliveries";
import type { InspectedDelivery } from "@/lib/schemas/delivery";
import { isUnfinished } from "./use-delivery";

type Props = { delivery: InspectedDelivery };

/** Says what each way of sending does about it, if the delivery's format is not the endpoint's. */
function FormatChanged({ delivery, action }: Props & { action?: ReactNode }): ReactNode {
  const { status, payloadFormat, keepsFormat, endpoint } = delivery;
  if (payloadFormat === endpoint.payloadFormat || endpoint.status === "deleted") return null;
  const [own, current] = [payloadFormat, endpoint.payloadFormat].map((format) => PAYLOAD_FORMATS[format].label);
  return (
    <Notice tone="warn" title="The endpoint's payload format has changed" className="w-full" action={action}>
      {status === "failed"
        ? `Replay keeps this delivery's format, ${own}. Resend uses the current one, ${current}.`
        : keepsFormat
          ? `A replay keeps the original's format, ${own}. To send the current one, ${current}, cancel it and then resend.`
          : `Scheduled attempts keep this delivery's format, ${own}. Retry now changes it to the current one, ${current}.`}
    </Notice>
  );
}

function Unfinished({ delivery }: Props): ReactNode {
  const { id, status, endpoint } = delivery;
  const viewer = useViewer();
  const retry = useAct(retryDeliveryAction, { success: "Retry queued" });
  const stop = useAct(cancelDeliveryAction, { success: "Delivery canceled" });
  const inFlight = status === "delivering" && "An attempt is on its way. Wait for its result.";
  return (
    <>
      <Button
        variant="primary"
        icon={<FastForward />}
        pending={retry.pending}
        disabledReason={inFlight || whyNotSend(endpoint.status, true)}
        onClick={() => retry.run({ id })}
      >
        Retry now
      </Button>
      <Confirm
        trigger={
          <Button icon={<Ban />} pending={stop.pending} disabledReason={viewer.whyNot("deliveries.cancel") ?? inFlight}>
            Cancel
          </Button>
        }
        title="Cancel this delivery?"
        description="No further attempt will be made, and no recovery will send it. You can still resend the event afterwards."
        confirmLabel="Cancel delivery"
        onConfirm={() => stop.run({ id })}
      />
      {status === "pending" && <FormatChanged delivery={delivery} />}
    </>
  );
}

export function DeliveryActions({ delivery }: Props): ReactNode {
  const { id, status, endpoint, eventId, dataText, replays } = delivery;
  const again = useAct(replayDeliveryAction, { success: "Replay queued" });
  if (isUnfinished(delivery)) return <Unfinished delivery={delivery} />;
  const disabledReason = whyNotSend(endpoint.status, dataText !== null);
  const target = { eventId, endpointId: endpoint.id, latest: replays[0]?.status ?? status };
  const resend = <ResendButton {...target} disabledReason={disabledReason} />;
  if (status !== "failed") return resend;
  return (
    <>
      <Button
        variant="primary"
        icon={<RotateCcw />}
        pending={again.pending}
        disabledReason={disabledReason}
        onClick={() => again.run({ id })}
      >
        Replay
      </Button>
      <FormatChanged delivery={delivery} action={resend} />
    </>
  );
}
