"use client";

import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { FilterBar, TextFilter } from "@/components/lists/filter-chip";
import { LiveFrame } from "@/components/lists/live-frame";
import { present } from "@/components/lists/params";
import { TimeFilter } from "@/components/lists/time-filter";
import { LIVE_POLL_MS, useLiveList } from "@/components/lists/use-live-list";
import { CopyId } from "@/components/ui/copy";
import { columnHelper, DataTable } from "@/components/ui/data-table";
import { Link, useNavigate } from "@/components/ui/link";
import { PageFrame } from "@/components/ui/page";
import { NothingMatches, NothingYet } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/domain/wording";
import { eventQuerySchema, type PublishedEvent } from "@/lib/schemas/event";
import { eventParams, eventsInput } from "./params";
import { PublishDialog } from "./publish-dialog";

const column = columnHelper<PublishedEvent>();
const COLUMNS = [
  column.display({
    id: "type",
    header: "Type",
    cell: ({ row }) => (
      <>
        <Link href={`/events/${row.id}`} tabIndex={-1} className="font-mono text-xs hover:underline">
          {row.original.type}
        </Link>
        <span className="block truncate text-xs text-muted @lg:hidden">{row.original.tenant}</span>
      </>
    ),
  }),
  column.display({ id: "tenant", header: "Tenant", cell: ({ row }) => row.original.tenant, meta: { from: "sm" } }),
  column.display({
    id: "reference",
    header: "Reference",
    cell: ({ row }) => row.original.reference ?? <span className="text-muted">–</span>,
    meta: { from: "md" },
  }),
  column.display({
    id: "id",
    header: "Id",
    cell: ({ row }) => <CopyId id={row.id} />,
    meta: { from: "lg", className: "w-60" },
  }),
  column.display({
    id: "deliveries",
    header: "Queued for",
    cell: ({ row: { original } }) =>
      original.deliveryCount > 0 ? (
        counted(original.deliveryCount, "endpoint")
      ) : (
        <span className="text-muted">No endpoint</span>
      ),
    meta: { className: "w-26" },
  }),
  column.display({
    id: "published",
    header: "Published",
    cell: ({ row }) => <Time at={row.original.createdAt} className="text-muted" />,
    meta: { className: "w-24 text-right" },
  }),
];

const TEXT_FILTERS = [
  { name: "type", label: "Type", placeholder: "invoice.paid" },
  { name: "tenant", label: "Tenant", placeholder: "acme" },
  { name: "reference", label: "Reference", placeholder: "order-1042" },
] as const;

export function EventsScreen(): ReactNode {
  const [filters, setFilters] = useQueryStates(eventParams, { history: "push" });
  const viewer = useViewer();
  const navigate = useNavigate();
  const input = eventsInput(filters);
  const query = useRead("events", input, { pollMs: LIVE_POLL_MS });
  const list = useLiveList(query, input);
  const filtered = Object.keys(present(filters)).length > 0;
  const clear = () => setFilters(null);
  return (
    <PageFrame title="Events" actions={viewer.kind !== "portal" && <PublishDialog />}>
      <FilterBar onClear={filtered ? clear : undefined}>
        <TimeFilter value={filters} onChange={(time) => setFilters({ ...time, cursor: null })} />
        {TEXT_FILTERS.filter(({ name }) => name !== "tenant" || !viewer.tenant || filters.tenant).map(
          ({ name, ...look }) => (
            <TextFilter
              key={name}
              {...look}
              schema={eventQuerySchema.shape[name]}
              value={filters[name]}
              onChange={(value) => setFilters({ [name]: value, cursor: null })}
            />
          ),
        )}
      </FilterBar>
      <LiveFrame
        noun={["event", "events"]}
        query={query}
        list={list}
        cursor={filters.cursor}
        onCursor={(cursor) => setFilters({ cursor })}
      >
        <DataTable
          label="Events"
          columns={COLUMNS}
          rows={list.page?.data ?? []}
          rowId={(event) => event.id}
          onOpen={(event) => navigate(`/events/${event.id}`)}
          empty={
            filtered ? (
              <NothingMatches what="events" onClear={clear} />
            ) : (
              <NothingYet title="No events yet">
                An event appears here as soon as it is published, even if no endpoint subscribes to it.
                {viewer.can("events.publish") && " Publish a test event to try it."}
              </NothingYet>
            )
          }
        />
      </LiveFrame>
    </PageFrame>
  );
}
