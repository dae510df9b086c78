import type { Pass } from "@/lib/db/client";
import { environmentSchema, PORTAL_PERMISSIONS, ROLE_PERMISSIONS, roleSchema } from "@/lib/schemas/actor";
import type { Viewer } from "@/lib/schemas/dashboard";

export function userViewerOf(user: { id: string; email: string; role: string }): Viewer {
  const role = roleSchema.parse(user.role);
  const permissions = ROLE_PERMISSIONS[role];
  return { kind: "user", id: user.id, label: user.email, role, environment: "live", tenant: null, permissions };
}

export function portalViewerOf({ subject: tenant, grant }: Pass): Viewer {
  return {
    kind: "portal",
    id: `portal:${grant}:${tenant}`,
    label: `${tenant} (portal)`,
    role: null,
    environment: environmentSchema.parse(grant),
    tenant,
    permissions: PORTAL_PERMISSIONS,
  };
}
