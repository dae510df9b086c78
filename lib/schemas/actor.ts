import { z } from "zod";

export const environmentSchema = z.enum(["live", "test"]);
export type Environment = z.infer<typeof environmentSchema>;

export const DEFAULT_TENANT = "default";
export const SYSTEM_TENANT = "_system";

/** What a service may ask of its caller. Key scopes and dashboard roles both come down to these. */
export type Permission =
  | "events.publish"
  | "events.read"
  | "eventTypes.edit"
  | "deliveries.read"
  | "deliveries.send"
  | "deliveries.cancel"
  | "endpoints.read"
  | "endpoints.operate"
  | "endpoints.edit"
  | "portal.invite"
  | "metrics.read"
  | "admin";

export const scopeSchema = z.enum([
  "events:write",
  "events:read",
  "webhooks:read",
  "webhooks:write",
  "endpoints:read",
  "endpoints:write",
  "metrics:read",
  "admin",
]);
export type Scope = z.infer<typeof scopeSchema>;

export const SCOPE_PERMISSIONS: Record<Scope, readonly Permission[]> = {
  "events:write": ["events.publish", "eventTypes.edit"],
  "events:read": ["events.read"],
  "webhooks:read": ["deliveries.read"],
  "webhooks:write": ["deliveries.send", "deliveries.cancel"],
  "endpoints:read": ["endpoints.read"],
  "endpoints:write": ["endpoints.operate", "endpoints.edit", "portal.invite"],
  "metrics:read": ["metrics.read"],
  admin: ["admin"],
};

export const roleSchema = z.enum(["support", "operator", "admin"]);
export type Role = z.infer<typeof roleSchema>;

const SUPPORT: Permission[] = [
  "events.read",
  "deliveries.read",
  "deliveries.send",
  "endpoints.read",
  "endpoints.operate",
];
export const PORTAL_PERMISSIONS: readonly Permission[] = [...SUPPORT, "deliveries.cancel", "endpoints.edit"];
const OPERATOR: Permission[] = [...PORTAL_PERMISSIONS, "events.publish", "eventTypes.edit", "portal.invite"];

export const ROLE_PERMISSIONS: Record<Role, readonly Permission[]> = {
  support: SUPPORT,
  operator: OPERATOR,
  admin: [...OPERATOR, "admin"],
};

/** Whoever is calling, however they signed in. */
export interface Actor {
  /** `root` is the provisioning key; `system` is Hookwell itself and its command line. */
  kind: "key" | "root" | "user" | "portal" | "system";
  id: string;
  /** How the audit log names them. */
  label: string;
  environment: Environment;
  /** The one tenant they are limited to, if any. */
  tenant: string | null;
  permissions: readonly Permission[];
}

export function can(actor: Actor, permission: Permission): boolean {
  return actor.permissions.includes(permission);
}

export function systemActor(environment: Environment, label = "Hookwell"): Actor {
  const permissions = Object.values(SCOPE_PERMISSIONS).flat();
  return { kind: "system", id: "system", label, environment, tenant: null, permissions };
}
