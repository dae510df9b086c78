"use client";

import { ChevronsUpDown, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import { type ReactNode, startTransition, useState } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { useNavigate } from "@/components/ui/link";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { currentTheme, setTheme } from "@/components/ui/theme";
import { signOut } from "@/lib/dashboard/actions/sign-in";

const THEMES = [
  { value: "system", label: "System", icon: <Monitor /> },
  { value: "light", label: "Light", icon: <Sun /> },
  { value: "dark", label: "Dark", icon: <Moon /> },
];

function ThemeChoice(): ReactNode {
  const [theme] = useState(currentTheme);
  return <MenuChoice label="Theme" value={theme} options={THEMES} onChange={setTheme} />;
}

export function AccountMenu(): ReactNode {
  const { label, role, tenant } = useViewer();
  const navigate = useNavigate();
  const name = tenant ?? label;
  const trigger = (
    <button type="button" className="flex w-full items-center gap-2 rounded-md text-left hover:bg-subtle lg:p-1.5">
      <span className="sr-only">Account</span>
      <span
        aria-hidden
        className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
      >
        {name[0]}
      </span>
      <span className="min-w-0 flex-1 text-xs max-lg:hidden">
        <span className="block truncate font-medium">{name}</span>
        <span className="block text-muted capitalize">{role ?? "portal"}</span>
      </span>
      <ChevronsUpDown className="size-3.5 shrink-0 text-muted max-lg:hidden" />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <ThemeChoice />
      <MenuSeparator />
      {role && (
        <MenuItem icon={<UserRound />} onSelect={() => navigate("/settings?tab=account")}>
          Your account
        </MenuItem>
      )}
      <MenuItem icon={<LogOut />} onSelect={() => startTransition(() => signOut())}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
