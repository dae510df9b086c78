import type { Permission } from "@/lib/schemas/actor";

export const SETTINGS_TABS = [
  { value: "keys", label: "API keys", needs: "admin" },
  { value: "users", label: "Users", needs: "admin" },
  { value: "alerts", label: "Alerts", needs: "admin" },
  { value: "portal", label: "Portal", needs: "portal.invite" },
  { value: "audit", label: "Audit log", needs: "admin" },
  { value: "account", label: "Account", needs: null },
] as const satisfies { value: string; label: string; needs: Permission | null }[];

export type SettingsTab = (typeof SETTINGS_TABS)[number]["value"];

/** The tab that the URL names, or else the first one that the viewer may use. */
export function chosenTab(parameter: unknown, permissions: readonly Permission[]): SettingsTab {
  const named = SETTINGS_TABS.find(({ value }) => value === parameter);
  return (named ?? SETTINGS_TABS.find(({ needs }) => needs && permissions.includes(needs)))?.value ?? "account";
}
