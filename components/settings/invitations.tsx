"use client";

import { UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { FormField } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Time } from "@/components/ui/time";
import { inviteUserAction, withdrawInvitationAction } from "@/lib/dashboard/actions/settings";
import type { Role } from "@/lib/schemas/actor";
import type { Team } from "@/lib/schemas/user";
import { ActionForm } from "./action-form";
import { ROLES, RoleSelect } from "./roles";
import { LinkShownOnce } from "./shown-once";

type Invitation = Team["invitations"][number];

export function InviteUser(): ReactNode {
  const [role, setRole] = useState<Role>("support");
  const trigger = (
    <Button variant="primary" icon={<UserPlus />}>
      Invite
    </Button>
  );
  return (
    <Dialog
      trigger={trigger}
      title="Invite a colleague"
      description="Hookwell sends no mail. You get a link to pass on."
    >
      <ActionForm
        action={inviteUserAction}
        input={(field) => ({ email: field("email"), role })}
        submit="Create invitation"
        done={(link) => <LinkShownOnce label="invitation link" link={link} />}
      >
        <FormField label="Email">
          <Input name="email" type="email" required autoComplete="off" />
        </FormField>
        <FormField label="Role" hint={ROLES[role].may}>
          <RoleSelect value={role} onChange={setRole} />
        </FormField>
      </ActionForm>
    </Dialog>
  );
}

function InvitationRow({ invitation: { email, role, expiresAt } }: { invitation: Invitation }): ReactNode {
  const withdraw = useAct(withdrawInvitationAction, { success: "Invitation withdrawn" });
  return (
    <li className="flex items-center justify-between gap-3 px-4 py-2">
      <div className="min-w-0">
        <p className="truncate font-medium">{email}</p>
        <p className="text-xs text-muted">
          {ROLES[role].name} · expires <Time at={expiresAt} />
        </p>
      </div>
      <Confirm
        trigger={
          <Button size="sm" aria-label={`Withdraw the invitation of ${email}`}>
            Withdraw
          </Button>
        }
        title="Withdraw this invitation?"
        description={`The link that was made for ${email} stops working.`}
        confirmLabel="Withdraw"
        onConfirm={() => withdraw.run({ email })}
      />
    </li>
  );
}

export function Invitations({ invitations }: { invitations: Invitation[] }): ReactNode {
  if (invitations.length === 0) return null;
  return (
    <Card flush title="Open invitations" description="To replace a lost link, invite the same address again.">
      <ul className="divide-y">
        {invitations.map((invitation) => (
          <InvitationRow key={invitation.email} invitation={invitation} />
        ))}
      </ul>
    </Card>
  );
}
