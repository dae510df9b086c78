"use client";

import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { useRead } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { columnHelper, DataTable } from "@/components/ui/data-table";
import { Loaded } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { changeRoleAction } from "@/lib/dashboard/actions/settings";
import type { Role } from "@/lib/schemas/actor";
import type { Team, User } from "@/lib/schemas/user";
import { Invitations, InviteUser } from "./invitations";
import { ROLES, RoleSelect } from "./roles";
import { UserMenu } from "./user-menu";

function Name({ user }: { user: User }): ReactNode {
  return (
    <span className="flex items-center gap-2">
      <span className="truncate font-medium">{user.email}</span>
      {useViewer().id === user.id && <Badge className="shrink-0">You</Badge>}
    </span>
  );
}

function ChangeRole({ user }: { user: User }): ReactNode {
  const own = useViewer().id === user.id;
  const [role, setRole] = useState<Role | null>(null);
  const change = useAct(changeRoleAction, {
    success: (changed) => `${changed.email} now has the ${changed.role} role`,
    onSuccess: () => own && window.location.reload(),
  });
  return (
    <>
      <RoleSelect aria-label={`Role of ${user.email}`} value={role ?? user.role} onChange={setRole} />
      {role && (
        <Confirm
          open
          onOpenChange={() => setRole(null)}
          variant="primary"
          title={`Give ${own ? "yourself" : user.email} the ${role} role?`}
          description={ROLES[role].may}
          confirmLabel="Change role"
          onConfirm={() => change.run({ id: user.id, role })}
        />
      )}
    </>
  );
}

const column = columnHelper<Team["users"][number]>();
const columns = [
  column.display({ id: "email", header: "Email", cell: ({ row }) => <Name user={row.original} /> }),
  column.display({
    id: "joined",
    header: "Joined",
    meta: { from: "sm", className: "w-32 text-muted" },
    cell: ({ row }) => <Time at={row.original.createdAt} />,
  }),
  column.display({
    id: "role",
    header: "Role",
    meta: { className: "w-28" },
    cell: ({ row }) => <ChangeRole user={row.original} />,
  }),
  column.display({
    id: "manage",
    header: () => <span className="sr-only">Actions</span>,
    meta: { className: "w-13" },
    cell: ({ row }) => <UserMenu user={row.original} />,
  }),
];

export function Users(): ReactNode {
  const team = useRead("team", {});
  return (
    <div className="grid grid-cols-1 gap-4">
      <Card flush title="Users" description="A role applies to both environments." actions={<InviteUser />}>
        <Loaded what="the users" query={team}>
          {({ users }) => <DataTable label="Users" columns={columns} rows={users} rowId={(user) => user.id} />}
        </Loaded>
      </Card>
      <Invitations invitations={team.data?.invitations ?? []} />
    </div>
  );
}
