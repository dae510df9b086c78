"use client";

import { Ellipsis, Link2, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Dialog } from "@/components/ui/dialog";
import { Menu, MenuItem } from "@/components/ui/menu";
import { createResetLinkAction, removeUserAction } from "@/lib/dashboard/actions/settings";
import type { User } from "@/lib/schemas/user";
import { LinkShownOnce } from "./shown-once";

export function UserMenu({ user }: { user: User }): ReactNode {
  const [removing, setRemoving] = useState(false);
  const remove = useAct(removeUserAction, { success: `Removed ${user.email}` });
  const reset = useAct(createResetLinkAction);
  return (
    <>
      <Menu trigger={<Button size="icon" variant="ghost" icon={<Ellipsis />} aria-label={`Manage ${user.email}`} />}>
        <MenuItem icon={<Link2 />} onSelect={() => reset.run({ id: user.id })}>
          Make a password reset link
        </MenuItem>
        <MenuItem danger icon={<Trash2 />} onSelect={() => setRemoving(true)}>
          Remove
        </MenuItem>
      </Menu>
      <Dialog
        open={reset.data !== undefined}
        onOpenChange={reset.reset}
        title="Password reset link"
        description={`For ${user.email}. Their password works until they choose a new one.`}
      >
        {reset.data && <LinkShownOnce label="reset link" link={reset.data} />}
      </Dialog>
      <Confirm
        open={removing}
        onOpenChange={setRemoving}
        title={`Remove ${user.email}?`}
        description="They are signed out at once, and the invitations and portal links they made stop working. API keys are not affected."
        confirmLabel="Remove user"
        onConfirm={() => remove.run({ id: user.id })}
      />
    </>
  );
}
