"use client";

import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useReadPages } from "@/components/data/use-read";
import { ShowMore } from "@/components/lists/show-more";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { CopyId } from "@/components/ui/copy";
import { columnHelper, DataTable } from "@/components/ui/data-table";
import { Drawer } from "@/components/ui/drawer";
import { Fact, Facts } from "@/components/ui/facts";
import { formatUtc } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/input";
import { TextLink } from "@/components/ui/link";
import { Loaded, NothingMatches, NothingYet } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { AuditEntry } from "@/lib/schemas/audit";

/** `endpoint.secret_revealed` reads "Endpoint secret revealed". */
function actionWords({ action }: AuditEntry): string {
  return action.replace(/[._]/g, " ").replace(/^./, (first) => first.toUpperCase());
}

function subject({ details, targetId, tenant }: AuditEntry): string {
  return String(details.email ?? details.name ?? details.url ?? targetId ?? tenant ?? "");
}

const column = columnHelper<AuditEntry>();
const columns = [
  column.display({
    id: "what",
    header: "What",
    cell: ({ row }) => (
      <>
        <div className="truncate font-medium">{actionWords(row.original)}</div>
        <div className="truncate text-xs text-muted">{subject(row.original)}</div>
      </>
    ),
  }),
  column.display({
    id: "who",
    header: "Who",
    meta: { className: "w-1/4" },
    cell: ({ row }) => row.original.actor.label,
  }),
  column.display({
    id: "tenant",
    header: "Tenant",
    meta: { from: "md", className: "w-40" },
    cell: ({ row }) => row.original.tenant,
  }),
  column.display({
    id: "when",
    header: "When",
    meta: { className: "w-24 text-right text-muted" },
    cell: ({ row }) => <Time at={row.original.createdAt} />,
  }),
];

function EntryFacts({ entry }: { entry: AuditEntry }): ReactNode {
  return (
    <Facts>
      <Fact label="When">{formatUtc(new Date(entry.createdAt))}</Fact>
      <Fact label="Who">
        {entry.actor.label} <Badge>{entry.actor.kind}</Badge>
      </Fact>
      {entry.tenant && <Fact label="Tenant">{entry.tenant}</Fact>}
      {entry.targetId && (
        <Fact label="Target">
          <CopyId id={entry.targetId} />
        </Fact>
      )}
      {entry.webhookId && (
        <Fact label="Endpoint">
          <TextLink href={`/endpoints/${entry.webhookId}`}>{entry.webhookId}</TextLink>
        </Fact>
      )}
      {Object.keys(entry.details).length > 0 && (
        <Fact label="Details">
          <CodeBlock label="details" text={JSON.stringify(entry.details, null, 2)} />
        </Fact>
      )}
    </Facts>
  );
}

export function AuditLogSection(): ReactNode {
  const [{ tenant, entry: openId }, setUrl] = useQueryStates({ tenant: parseAsString, entry: parseAsString });
  const log = useReadPages("auditLog", { tenant: tenant?.trim() || undefined });
  const open = log.data?.find((entry) => entry.id === openId);
  const empty = tenant ? (
    <NothingMatches what="entries" onClear={() => setUrl({ tenant: null })} />
  ) : (
    <NothingYet title="Nothing recorded yet">Add an endpoint or a key, and it shows here.</NothingYet>
  );
  const filter = (
    <SearchInput
      aria-label="Tenant"
      placeholder="Exact tenant"
      value={tenant ?? ""}
      onChange={(event) => setUrl({ tenant: event.target.value || null })}
    />
  );
  return (
    <Card
      flush
      title="Audit log"
      description="Who changed, revealed or replayed what. Changes to users are listed under Live."
      actions={filter}
    >
      <Loaded what="the audit log" query={log}>
        {(rows) => (
          <DataTable
            label="Audit log"
            columns={columns}
            rows={rows}
            rowId={(entry) => entry.id}
            openId={openId}
            onOpen={(entry) => setUrl({ entry: entry.id })}
            empty={empty}
          />
        )}
      </Loaded>
      <ShowMore query={log} />
      <Drawer open={open !== undefined} onClose={() => setUrl({ entry: null })} title={open && actionWords(open)}>
        {open && <EntryFacts entry={open} />}
      </Drawer>
    </Card>
  );
}
