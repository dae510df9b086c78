"use client";

import type { ReactNode } from "react";
import { PayloadView } from "@/components/events/payload";
import { DeliveryStatusBadge } from "@/components/status/delivery-status";
import { Badge } from "@/components/ui/badge";
import { CopyId } from "@/components/ui/copy";
import { Fact, Facts } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { InspectedDelivery } from "@/lib/schemas/delivery";
import { AttemptList } from "./attempt-list";
import { DeliveryActions } from "./delivery-actions";
import { WaitingNotice } from "./waiting-notice";

type Props = { delivery: InspectedDelivery };

function DeliveryLink({ id }: { id: string }): ReactNode {
  return (
    <TextLink href={`/deliveries/${id}`} className="font-mono text-xs">
      {id}
    </TextLink>
  );
}

function TimeFact({ label, at }: { label: string; at: string | null }): ReactNode {
  return (
    at && (
      <Fact label={label}>
        <Time at={at} />
      </Fact>
    )
  );
}

function DeliveryFacts({ delivery }: Props): ReactNode {
  const { endpoint, eventId, replayOf, replays, waitingOn } = delivery;
  const scheduled = waitingOn?.reason === "retry";
  return (
    <Facts>
      <Fact label="Endpoint">
        {endpoint.status === "deleted" ? (
          endpoint.url
        ) : (
          <TextLink href={`/endpoints/${endpoint.id}`}>{endpoint.url}</TextLink>
        )}{" "}
        {endpoint.status !== "enabled" && <Badge className="capitalize">{endpoint.status}</Badge>}
      </Fact>
      <Fact label="Event">
        <TextLink href={`/events/${eventId}`} className="font-mono text-xs">
          {eventId}
        </TextLink>
      </Fact>
      <Fact label="Tenant">{delivery.tenant}</Fact>
      {delivery.reference && <Fact label="Reference">{delivery.reference}</Fact>}
      <TimeFact label="Created" at={delivery.createdAt} />
      <TimeFact label="Finished" at={delivery.finishedAt} />
      <TimeFact label={scheduled ? "Next attempt" : "Became due"} at={delivery.nextAttemptAt} />
      <TimeFact label="Last possible attempt" at={delivery.lastPossibleAttemptAt} />
      {delivery.replayed && (
        <Fact label={replayOf ? "Replay of" : "Origin"}>
          {replayOf ? <DeliveryLink id={replayOf} /> : "A resend or a recovery"}
        </Fact>
      )}
      {replays.length > 0 && (
        <Fact label="Replays">
          <ul aria-label="Replays" className="grid gap-1">
            {replays.map(({ id, status, createdAt }) => (
              <li key={id} className="flex flex-wrap items-center gap-x-2">
                <DeliveryLink id={id} />
                <DeliveryStatusBadge status={status} />
                <Time at={createdAt} className="text-muted" />
              </li>
            ))}
          </ul>
        </Fact>
      )}
    </Facts>
  );
}

function Section({ title, note, children }: { title: string; note?: string; children: ReactNode }): ReactNode {
  return (
    <section className="grid grid-cols-1 content-start gap-2">
      <div className="flex flex-wrap items-baseline justify-between gap-x-2">
        <h2 className="font-semibold">{title}</h2>
        {note && <p className="text-xs text-muted">{note}</p>}
      </div>
      {children}
    </section>
  );
}

/** One column in the drawer, and two where its container is wide. */
export function DeliveryDetail({ delivery }: Props): ReactNode {
  const { id, status, waitingOn, endpoint, attempts, payloadFormat, dataText } = delivery;
  return (
    <div className="grid grid-cols-1 gap-x-8 gap-y-5 @4xl:grid-cols-[3fr_2fr] @4xl:grid-rows-[auto_auto_1fr]">
      <div className="col-span-full grid grid-cols-1 gap-3">
        <div className="flex flex-wrap items-center gap-2">
          <DeliveryStatusBadge status={status} />
          <CopyId id={id} className="mr-auto" />
          <DeliveryActions delivery={delivery} />
        </div>
        {waitingOn && <WaitingNotice waitingOn={waitingOn} endpointId={endpoint.id} />}
      </div>
      <div className="min-w-0 @4xl:col-start-2">
        <DeliveryFacts delivery={delivery} />
      </div>
      <div className="min-w-0 @4xl:row-span-2 @4xl:row-start-2">
        <Section title="Attempts">
          <AttemptList attempts={attempts} endpoint={endpoint} />
        </Section>
      </div>
      <Section title="Payload" note={`The event's data, sent in the ${payloadFormat} format`}>
        <PayloadView text={dataText} />
      </Section>
    </div>
  );
}
