import type { ReactNode } from "react";
import { Sparkline } from "@/components/charts/sparkline";
import { CauseLabel } from "@/components/status/cause";
import { HealthBadge } from "@/components/status/health";
import { columnHelper, DataTable } from "@/components/ui/data-table";
import { formatPercent } from "@/components/ui/format";
import { Link, useNavigate } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { EndpointRow } from "@/lib/schemas/insights";
import { endpointName } from "../name";
import { StatusButton } from "../status-button";
import { RowPing } from "./row-ping";

export function HealthNote({ row }: { row: EndpointRow }): ReactNode {
  if (row.health === "disabled")
    return row.disabledReason === "auto" ? "Disabled after repeated failures" : "Paused by hand";
  if (row.lastCause && (row.health === "failing" || row.health === "degraded"))
    return <CauseLabel cause={row.lastCause} />;
  if (!row.lastSuccessAt) return "Nothing delivered yet";
  return (
    <>
      Last success <Time at={row.lastSuccessAt} />
    </>
  );
}

function RowActions({ row }: { row: EndpointRow }): ReactNode {
  return (
    <div className="flex justify-end gap-1">
      <RowPing id={row.id} />
      <StatusButton endpoint={row} size="sm" variant="ghost" className="w-20 justify-start" />
    </div>
  );
}

const column = columnHelper<EndpointRow>();

const COLUMNS = [
  column.display({
    id: "endpoint",
    header: "Endpoint",
    cell: ({ row: { original: row } }) => (
      <div className="py-0.5">
        <p className="flex items-baseline gap-2">
          <Link href={`/endpoints/${row.id}`} className="truncate font-medium -outline-offset-2">
            {" "}
            {endpointName(row)}{" "}
          </Link>
          <span className="max-w-1/3 shrink-0 truncate text-xs text-muted @4xl:hidden">{row.tenant}</span>
        </p>
        <p title={row.url} className="truncate font-mono text-xs text-muted">
          {row.url}
        </p>
        <div className="mt-1 flex items-center justify-between @2xl:hidden">
          <HealthBadge health={row.health} /> <RowActions row={row} />
        </div>
      </div>
    ),
  }),
  column.display({
    id: "tenant",
    header: "Tenant",
    meta: { className: "w-32 text-muted", from: "lg" },
    cell: ({ row: { original: row } }) => <span title={row.tenant}>{row.tenant}</span>,
  }),
  column.display({
    id: "health",
    header: "Health",
    meta: { className: "w-60 @5xl:w-70", from: "md" },
    cell: ({ row: { original: row } }) => (
      <>
        <HealthBadge health={row.health} />
        <p className="mt-0.5 truncate text-xs text-muted">
          <HealthNote row={row} />
        </p>
      </>
    ),
  }),
  column.display({
    id: "success",
    header: "Success rate",
    meta: { className: "w-42", from: "lg" },
    cell: ({ row: { original: row } }) => (
      <div className="flex items-center gap-3 tabular-nums">
        <span className="w-10 shrink-0 text-right">
          {row.activity.total.successRate === null ? "–" : formatPercent(row.activity.total.successRate)}
        </span>
        <Sparkline series={row.activity} />
      </div>
    ),
  }),
  column.display({
    id: "actions",
    header: () => <span className="sr-only">Actions</span>,
    meta: { className: "w-44", from: "md" },
    cell: ({ row }) => <RowActions row={row.original} />,
  }),
];

export function EndpointTable({ rows, empty }: { rows: EndpointRow[]; empty: ReactNode }): ReactNode {
  const navigate = useNavigate();
  return (
    <DataTable
      label="Endpoints"
      columns={COLUMNS}
      rows={rows}
      rowId={(row) => row.id}
      onOpen={(row) => navigate(`/endpoints/${row.id}`)}
      empty={empty}
    />
  );
}
