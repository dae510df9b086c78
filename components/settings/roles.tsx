import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui/input";
import { type Role, roleSchema } from "@/lib/schemas/actor";

export const ROLES: Record<Role, { name: string; may: string }> = {
  support: { name: "Support", may: "Sees endpoints, deliveries and events. Pings, pauses, replays and recovers." },
  operator: {
    name: "Operator",
    may: "Does what support does, and edits endpoints, sees secrets, cancels, publishes and makes portal links.",
  },
  admin: {
    name: "Admin",
    may: "Does what operators do, and manages users, API keys and alerts, reads the audit log and erases payloads.",
  },
};

interface RoleSelectProps extends Omit<ComponentProps<"select">, "onChange"> {
  value: Role;
  onChange(role: Role): void;
}

export function RoleSelect({ onChange, ...props }: RoleSelectProps): ReactNode {
  return (
    <Select {...props} onChange={(event) => onChange(roleSchema.parse(event.target.value))}>
      {roleSchema.options.map((role) => (
        <option key={role} value={role}>
          {ROLES[role].name}
        </option>
      ))}
    </Select>
  );
}
