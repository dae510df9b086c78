"use client";

import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useRead } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { CopyId } from "@/components/ui/copy";
import { Fact, Facts } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { PageFrame } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { erasePayloadAction } from "@/lib/dashboard/actions/events";
import { counted } from "@/lib/domain/wording";
import type { EventWithText } from "@/lib/schemas/event";
import { NoLongerKept } from "./no-longer-kept";
import { withEventFilters } from "./params";
import { PayloadView } from "./payload";
import { RoutingCard } from "./routing";

type Props = { event: EventWithText };

function EraseButton({ event }: Props): ReactNode {
  const viewer = useViewer();
  const act = useAct(erasePayloadAction, { success: "Payload erased" });
  if (!event.payloadAvailable || viewer.kind === "portal") return null;
  return (
    <Confirm
      trigger={
        <Button
          size="sm"
          variant="ghost"
          icon={<Eraser />}
          pending={act.pending}
          disabledReason={viewer.whyNot("admin")}
        >
          Erase
        </Button>
      }
      title="Erase this payload for good?"
      description="The event and its history stay, but it can never be sent again, and deliveries that are waiting are canceled."
      confirmLabel="Erase payload"
      onConfirm={() => act.run({ id: event.id })}
    />
  );
}

function EventDetail({ event }: Props): ReactNode {
  const { tenant, reference, createdAt, deliveryCount, dataText } = event;
  return (
    <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[3fr_2fr]">
      <RoutingCard event={event} />
      <div className="grid grid-cols-1 gap-4">
        <Card>
          <Facts>
            <Fact label="Published">
              <Time at={createdAt} />
            </Fact>
            <Fact label="Tenant">
              <TextLink href={withEventFilters("/events", { tenant })}>{tenant}</TextLink>
            </Fact>
            {reference && (
              <Fact label="Reference">
                <TextLink href={withEventFilters("/events", { reference })}>{reference}</TextLink>
              </Fact>
            )}
            <Fact label="Queued for">{counted(deliveryCount, "endpoint")}</Fact>
          </Facts>
        </Card>
        <Card title="Payload" actions={<EraseButton event={event} />}>
          <PayloadView text={dataText} />
        </Card>
      </div>
    </div>
  );
}

export function EventScreen({ id }: { id: string }): ReactNode {
  const query = useRead("event", { id }, { pollMs: false });
  const event = query.data;
  return (
    <PageFrame
      title={event?.type ?? "Event"}
      description={event && <CopyId id={event.id} />}
      back={{ href: "/events", label: "Events" }}
      actions={event && <ButtonLink href={`/deliveries?eventId=${event.id}`}>All its deliveries</ButtonLink>}
    >
      {query.error?.code === "event_not_found" ? (
        <Card>
          <NoLongerKept what="event" list="/events" />
        </Card>
      ) : (
        <Loaded what="this event" query={query}>
          {(loaded) => <EventDetail event={loaded} />}
        </Loaded>
      )}
    </PageFrame>
  );
}
