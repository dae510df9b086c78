"use client";

import type { ReactNode } from "react";
import { useReadPages } from "@/components/data/use-read";
import { LatestResponse } from "@/components/deliveries/latest-response";
import { ShowMore } from "@/components/lists/show-more";
import { LIVE_POLL_MS } from "@/components/lists/use-live-list";
import { DeliveryStatusBadge } from "@/components/status/delivery-status";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Link, TextLink } from "@/components/ui/link";
import { Loaded, NothingYet } from "@/components/ui/states";
import type { EventWithText } from "@/lib/schemas/event";
import type { RoutingRow } from "@/lib/schemas/history";
import { ResendButton, whyNotSend } from "./resend-button";

const OUTCOMES = {
  matched: { label: "Matched", tone: "accent" },
  created_later: { label: "Created later", tone: "neutral" },
  not_subscribed: { label: "Not subscribed", tone: "neutral" },
  filtered_out: { label: "Filtered out", tone: "neutral" },
  endpoint_disabled: { label: "Was disabled", tone: "warn" },
} as const;

function reason({ outcome, atTheTime }: RoutingRow, type: string): ReactNode {
  switch (outcome) {
    case "matched":
      return "It was subscribed, so a delivery was queued.";
    case "created_later":
      return "This endpoint did not exist yet when the event was published.";
    case "not_subscribed":
      return (
        <>
          It was subscribed to <Code>{atTheTime?.eventTypes.join(", ")}</Code>, which does not cover <Code>{type}</Code>
          .
        </>
      );
    case "filtered_out":
      return (
        <>
          The payload did not pass its filter, <Code>{atTheTime?.filter}</Code>.
        </>
      );
    case "endpoint_disabled":
      return `It had been disabled ${atTheTime?.state === "auto_disabled" ? "after repeated failures" : "by hand"}, so no delivery was queued.`;
  }
}

function RoutingItem({ row, event }: { row: RoutingRow; event: EventWithText }): ReactNode {
  const { webhookId, url, status, outcome, latest, deliveryId } = row;
  const delivery = latest?.id ?? deliveryId;
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1 px-4 py-3 sm:grid-cols-[6.5rem_minmax(0,1fr)_auto]">
      <div>
        <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>
      </div>
      <div className="grid grid-cols-1 gap-1 max-sm:order-last max-sm:col-span-full">
        <p className="font-medium wrap-anywhere">
          {status === "deleted" ? (
            url
          ) : (
            <Link href={`/endpoints/${webhookId}`} className="hover:underline">
              {url}
            </Link>
          )}{" "}
          {status !== "enabled" && <Badge>Now {status}</Badge>}
        </p>
        <p className="text-muted">{reason(row, event.type)}</p>
        {delivery && (
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {latest && <DeliveryStatusBadge status={latest.status} />}
            {latest && latest.attemptCount > 0 && (
              <span className="min-w-0 max-w-full">
                <LatestResponse delivery={latest} />
              </span>
            )}
            <TextLink href={`/deliveries/${delivery}`}>
              {latest?.replayed ? "Sent again: see" : "See"} the delivery
            </TextLink>
          </p>
        )}
      </div>
      <ResendButton
        size="sm"
        eventId={event.id}
        endpointId={webhookId}
        latest={latest?.status}
        disabledReason={whyNotSend(status, event.payloadAvailable)}
      />
    </li>
  );
}

export function RoutingCard({ event }: { event: EventWithText }): ReactNode {
  const query = useReadPages("routing", { id: event.id }, { pollMs: LIVE_POLL_MS });
  return (
    <Card
      flush
      title="Routing"
      description="Each of the tenant's endpoints, as it was set up when the event was published."
    >
      <Loaded what="the routing" query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <NothingYet title={`The tenant ${event.tenant} has no endpoints`}>
              An event reaches only endpoints of its own tenant and environment. Check the tenant's spelling, or add an
              endpoint and resend the event from here.
            </NothingYet>
          ) : (
            <ul aria-label="Routing" className="divide-y">
              {rows
                .toSorted((a, b) => Number(b.outcome === "matched") - Number(a.outcome === "matched"))
                .map((row) => (
                  <RoutingItem key={row.webhookId} row={row} event={event} />
                ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore query={query} />
    </Card>
  );
}
