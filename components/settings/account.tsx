"use client";
import type { ReactNode } from "react";
import { CurrentPassword, NewPassword } from "@/components/auth/password-fields";
import { useViewer } from "@/components/data/use-viewer";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { changePasswordAction } from "@/lib/dashboard/actions/settings";
import { ActionForm } from "./action-form";
import { ROLES } from "./roles";

export function Account(): ReactNode {
  const { label, role } = useViewer();
  return (
    <div className="grid max-w-lg grid-cols-1 gap-4">
      <Card title={<span className="wrap-anywhere">{label}</span>} actions={role && <Badge>{ROLES[role].name}</Badge>}>
        <p className="text-muted">{role && ROLES[role].may}</p>
      </Card>
      <Card title="Password" description="Changing it signs you out everywhere else, and ends any reset link.">
        <ActionForm
          action={changePasswordAction}
          input={(field) => ({ currentPassword: field("current"), newPassword: field("new") })}
          submit="Change password"
          done={() => <Notice tone="ok" title="Your password is changed" />}
        >
          <input hidden readOnly autoComplete="username" value={label} />
          <CurrentPassword label="Current password" name="current" />
          <NewPassword label="New password" name="new" />
        </ActionForm>
      </Card>
    </div>
  );
}
