"use server";

import { headers } from "next/headers";
import { action } from "@/lib/dashboard/action";
import { byIdSchema } from "@/lib/schemas/history";
import { createKeySchema } from "@/lib/schemas/key";
import { portalTenantSchema } from "@/lib/schemas/portal";
import {
  accountSchema,
  changePasswordSchema,
  invitationSchema,
  roleChangeSchema,
  userIdSchema,
} from "@/lib/schemas/user";
import { createKey } from "@/lib/services/keys/create";
import { revokeKey } from "@/lib/services/keys/revoke";
import { createPortalLink } from "@/lib/services/portal/create-link";
import { endPortalAccess } from "@/lib/services/portal/end-access";
import { changePassword } from "@/lib/services/users/change-password";
import { changeRole } from "@/lib/services/users/change-role";
import { inviteUser } from "@/lib/services/users/invite";
import { removeUser } from "@/lib/services/users/remove";
import { createResetLink } from "@/lib/services/users/reset-link";
import { withdrawInvitation } from "@/lib/services/users/withdraw-invitation";

export const createKeyAction = action(createKeySchema, createKey);
export const revokeKeyAction = action(byIdSchema, (ctx, { id }) => revokeKey(ctx, id));

export const inviteUserAction = action(invitationSchema, inviteUser);
export const withdrawInvitationAction = action(accountSchema, withdrawInvitation);
export const changeRoleAction = action(roleChangeSchema, changeRole);
export const createResetLinkAction = action(userIdSchema, createResetLink);
export const removeUserAction = action(userIdSchema, removeUser);

export const changePasswordAction = action(changePasswordSchema, async (ctx, passwords) =>
  changePassword(ctx, await headers(), passwords),
);

export const createPortalLinkAction = action(portalTenantSchema, (ctx, { tenant }, idempotencyKey) =>
  createPortalLink(ctx, tenant, idempotencyKey),
);
export const endPortalAccessAction = action(portalTenantSchema, endPortalAccess);
