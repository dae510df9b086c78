"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useReadPages } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { ShowMore } from "@/components/lists/show-more";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { columnHelper, DataTable } from "@/components/ui/data-table";
import { Loaded, NothingYet } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { revokeKeyAction } from "@/lib/dashboard/actions/settings";
import type { ApiKey } from "@/lib/schemas/key";
import { NewKey } from "./new-key";

function RevokeKey({ apiKey }: { apiKey: ApiKey }): ReactNode {
  const revoke = useAct(revokeKeyAction, { success: `Revoked ${apiKey.name}` });
  if (apiKey.revokedAt) return <Badge>Revoked</Badge>;
  return (
    <Confirm
      trigger={
        <Button size="sm" aria-label={`Revoke ${apiKey.name}`}>
          Revoke
        </Button>
      }
      title={`Revoke ${apiKey.name}?`}
      description="Within a second, every request with this key is refused. The portal links that it made end, and so do their sessions. Keys that it made go on. This cannot be undone."
      confirmLabel="Revoke key"
      onConfirm={() => revoke.run({ id: apiKey.id })}
    />
  );
}

const column = columnHelper<ApiKey>();
const columns = [
  column.display({
    id: "key",
    header: "Key",
    cell: ({ row: { original: key } }) => (
      <>
        <div className={key.revokedAt ? "truncate text-muted line-through" : "truncate font-medium"}>{key.name}</div>
        <div className="font-mono text-xs text-muted">
          hw_{key.environment}_…{key.hint}
        </div>
      </>
    ),
  }),
  column.display({
    id: "scopes",
    header: "Scopes",
    meta: { from: "md", className: "w-2/5" },
    cell: ({ row }) => (
      <div className="flex flex-wrap gap-1">
        {row.original.scopes.map((scope) => (
          <Badge key={scope} mono>
            {scope}
          </Badge>
        ))}
      </div>
    ),
  }),
  column.display({
    id: "tenant",
    header: "Tenant",
    meta: { from: "sm", className: "w-32" },
    cell: ({ row }) => row.original.tenant ?? <span className="text-muted">Every tenant</span>,
  }),
  column.display({
    id: "created",
    header: "Created",
    meta: { from: "lg", className: "w-28 text-muted" },
    cell: ({ row }) => <Time at={row.original.createdAt} />,
  }),
  column.display({
    id: "revoke",
    header: () => <span className="sr-only">Actions</span>,
    meta: { className: "w-24 text-right" },
    cell: ({ row }) => <RevokeKey apiKey={row.original} />,
  }),
];

export function KeysSection({ publicUrl }: { publicUrl: string }): ReactNode {
  const { environment } = useViewer();
  const keys = useReadPages("apiKeys", {});
  const empty = (
    <NothingYet icon={<KeyRound />} title={`No ${environment} keys yet`}>
      Create one, and your application can publish its first event.
    </NothingYet>
  );
  return (
    <Card
      flush
      title="API keys"
      description={`How your applications call the API in the ${environment} environment.`}
      actions={<NewKey publicUrl={publicUrl} />}
    >
      <Loaded what="the keys" query={keys}>
        {(rows) => <DataTable label="API keys" columns={columns} rows={rows} rowId={(key) => key.id} empty={empty} />}
      </Loaded>
      <ShowMore query={keys} />
    </Card>
  );
}
