import { Check, Server, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { columnHelper, DataTable } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
import { NothingYet } from "@/components/ui/states";
import { Stat } from "@/components/ui/stats";
import { Time } from "@/components/ui/time";
import type { Overview, WorkerRow } from "@/lib/schemas/insights";

interface Props {
  workers: NonNullable<Overview["workers"]>;
}

const KINDS: Record<string, string> = { serve: "Server", worker: "Worker", route: "Worker route" };
const FIGURE = { className: "w-24 text-right tabular-nums", from: "sm" } as const;
const MOMENT = { className: "w-28 text-right text-muted", from: "md" } as const;

const column = columnHelper<WorkerRow>();
const COLUMNS = [
  column.display({
    id: "name",
    header: "Process",
    cell: ({ row }) => <code className="text-xs">{row.original.name}</code>,
  }),
  column.display({
    id: "state",
    header: "State",
    meta: { className: "w-32" },
    cell: ({ row }) =>
      row.original.alive ? (
        <Badge tone="ok" icon={<Check />}>
          Running
        </Badge>
      ) : (
        <Badge tone="bad" icon={<X />}>
          Silent
        </Badge>
      ),
  }),
  column.display({
    id: "kind",
    header: "Kind",
    meta: { className: "w-28", from: "md" },
    cell: ({ row }) => KINDS[row.original.kind],
  }),
  column.display({
    id: "lanes",
    header: "Endpoints",
    meta: FIGURE,
    cell: ({ row }) => formatCount(row.original.lanes),
  }),
  column.display({
    id: "inFlight",
    header: "In flight",
    meta: FIGURE,
    cell: ({ row }) => formatCount(row.original.inFlight),
  }),
  column.display({
    id: "started",
    header: "Started",
    meta: MOMENT,
    cell: ({ row }) => <Time at={row.original.startedAt} />,
  }),
  column.display({
    id: "seen",
    header: "Last seen",
    meta: MOMENT,
    cell: ({ row }) => <Time at={row.original.seenAt} />,
  }),
];

export function WorkersStat({ workers: { list, keepingUp } }: Props): ReactNode {
  const running = list.filter(({ alive }) => alive).length;
  if (!keepingUp) return <Stat label="Workers" value={running} tone="bad" note="Falling behind" />;
  if (running === 0) return <Stat label="Workers" value={0} tone="warn" note="None is running" />;
  return <Stat label="Workers" value={running} tone="ok" note="Keeping up" />;
}

export function Workers({ workers }: Props): ReactNode {
  const empty = (
    <NothingYet icon={<Server />} title="No worker is running">
      Events are accepted, and wait. Start <Code>hookwell worker</Code>, or have a scheduler call{" "}
      <Code>/api/dispatch</Code>.
    </NothingYet>
  );
  return (
    <Card flush title="Workers">
      <DataTable label="Workers" columns={COLUMNS} rows={workers.list} rowId={(row) => row.id} empty={empty} />
    </Card>
  );
}
