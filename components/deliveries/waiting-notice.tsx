import type { ReactNode } from "react";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/domain/wording";
import type { WaitingOn } from "@/lib/schemas/delivery";

function explain(waitingOn: WaitingOn, endpointId: string): [title: string, detail: ReactNode] | null {
  switch (waitingOn.reason) {
    case "paused":
      return [
        "Waiting because the endpoint is disabled",
        <>
          It goes out once <TextLink href={`/endpoints/${endpointId}`}>the endpoint</TextLink> is enabled.
        </>,
      ];
    case "recovery":
      return [
        "Waiting for a recovery",
        <>
          <TextLink href={`/endpoints/${endpointId}`}>This endpoint</TextLink> is sent nothing until its recovery has
          lined up the older events.
        </>,
      ];
    case "order":
      return [
        "Waiting for its turn in order",
        <>
          This endpoint takes one delivery at a time, and{" "}
          <TextLink href={`/deliveries/${waitingOn.deliveryId}`}>an earlier delivery</TextLink> has not finished.
        </>,
      ];
    case "hold":
      return [
        "Held because the receiver answered 429",
        <>
          It asked for a break. Sending resumes <Time at={waitingOn.until} />.
        </>,
      ];
    case "rateLimit":
      return [
        "Waiting on the rate limit",
        `This endpoint takes at most ${counted(waitingOn.limit, "request")} a second.`,
      ];
    case "maxConcurrency":
      return [
        "Waiting on the concurrency limit",
        `This endpoint takes at most ${counted(waitingOn.limit, "request")} at once.`,
      ];
    case "failing":
      return [
        "Waiting behind deliveries that fail",
        "An endpoint that keeps failing is sent to more slowly. Its first success brings back full speed.",
      ];
    case "worker":
      return ["Waiting for a worker", "It is due, and no limit of the endpoint holds it back."];
    case "retry":
      // The time of the next attempt says it all.
      return null;
  }
}

export function WaitingNotice({ waitingOn, endpointId }: { waitingOn: WaitingOn; endpointId: string }): ReactNode {
  const [title, detail] = explain(waitingOn, endpointId) ?? [];
  return (
    title && (
      <Notice tone="warn" title={title}>
        {detail}
      </Notice>
    )
  );
}
