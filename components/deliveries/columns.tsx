"use client";

import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { DeliveryStatusBadge } from "@/components/status/delivery-status";
import { columnHelper } from "@/components/ui/data-table";
import { formatDuration } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import { Tooltip } from "@/components/ui/tooltip";
import { DEFAULT_TENANT } from "@/lib/schemas/actor";
import type { DeliveryRow } from "@/lib/schemas/history";
import { LatestResponse } from "./latest-response";
import { SelectAll, SelectRow } from "./selection";

function duration({ durationMs }: DeliveryRow): string {
  return durationMs === null ? "–" : formatDuration(durationMs);
}

/** In a narrow table, this cell also carries what the hidden columns would show. */
function Summary({ delivery }: { delivery: DeliveryRow }): ReactNode {
  return (
    <>
      <span className="flex items-center gap-1.5">
        <span className="truncate font-mono text-xs">{delivery.eventType}</span>
        {delivery.replayed && (
          <Tooltip content="A replay, resend or recovery">
            <RotateCcw role="img" aria-hidden={false} aria-label="Replay" className="size-3 shrink-0 text-muted" />
          </Tooltip>
        )}
        <Time at={delivery.createdAt} className="ml-auto text-xs text-muted @2xl:hidden" />
      </span>
      <span className="mt-1 flex items-center gap-2 text-xs @2xl:hidden">
        <span className="min-w-0 flex-1">
          <LatestResponse delivery={delivery} />
        </span>
        {delivery.attemptCount > 0 && (
          <span className="text-muted tabular-nums">
            {duration(delivery)} ×{delivery.attemptCount}
          </span>
        )}
      </span>
    </>
  );
}

function EndpointCell({ delivery: { url, tenant } }: { delivery: DeliveryRow }): ReactNode {
  return (
    <Tooltip content={`${tenant} · ${url}`}>
      <span className="flex gap-2">
        {tenant !== DEFAULT_TENANT && <span className="max-w-1/2 shrink-0 truncate @4xl:min-w-17">{tenant}</span>}
        <span className="truncate text-muted">{url?.replace(/^https?:\/\//, "")}</span>
      </span>
    </Tooltip>
  );
}

const column = columnHelper<DeliveryRow>();

const EVENT_COLUMN = column.display({
  id: "event",
  header: "Event",
  cell: ({ row }) => <Summary delivery={row.original} />,
  meta: { className: "@2xl:w-48 @max-2xl:pl-0 @max-2xl:pr-3" },
});

export const DELIVERY_COLUMNS: (typeof EVENT_COLUMN)[] = [
  column.display({
    id: "select",
    header: SelectAll,
    cell: ({ row }) => <SelectRow id={row.id} />,
    meta: { className: "w-9 pr-0 text-clip" },
  }),
  column.display({
    id: "status",
    header: "Status",
    cell: ({ row }) => <DeliveryStatusBadge status={row.original.status} />,
    meta: { className: "w-28" },
  }),
  {
    ...EVENT_COLUMN,
    cell: ({ row }) => (
      <>
        <Summary delivery={row.original} />
        <span className="mt-1 block text-xs @4xl:hidden">
          <EndpointCell delivery={row.original} />
        </span>
      </>
    ),
  },
  column.display({
    id: "endpoint",
    header: "Endpoint",
    cell: ({ row }) => <EndpointCell delivery={row.original} />,
    meta: { from: "lg" },
  }),
  column.display({
    id: "response",
    header: "Response",
    cell: ({ row }) => <LatestResponse delivery={row.original} />,
    meta: { from: "md" },
  }),
  column.display({
    id: "duration",
    header: "Duration",
    cell: ({ row }) => duration(row.original),
    meta: { from: "md", className: "w-20 text-right tabular-nums" },
  }),
  column.display({
    id: "attempts",
    header: "Attempts",
    cell: ({ row }) => row.original.attemptCount,
    meta: { from: "md", className: "w-20 text-right tabular-nums" },
  }),
  column.display({
    id: "created",
    header: "Created",
    cell: ({ row }) => <Time at={row.original.createdAt} className="text-muted" />,
    meta: { from: "md", className: "w-26 text-right" },
  }),
];

export const ONE_ENDPOINT_COLUMNS = DELIVERY_COLUMNS.filter(({ id }) => id !== "endpoint").map((each) =>
  each.id === "event" ? EVENT_COLUMN : each,
);
