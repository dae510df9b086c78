"use client";

import { BookOpen, Gauge, Send, Settings, Tags, Webhook, Zap } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Link } from "@/components/ui/link";

export const SECTIONS = [
  { path: "/", label: "Overview", icon: <Gauge /> },
  { path: "/endpoints", label: "Endpoints", icon: <Webhook /> },
  { path: "/deliveries", label: "Deliveries", icon: <Send /> },
  { path: "/events", label: "Events", icon: <Zap /> },
  { path: "/event-types", label: "Event types", icon: <Tags /> },
  { path: "/settings", label: "Settings", icon: <Settings />, staffOnly: true },
  { path: "/docs", label: "API reference", icon: <BookOpen />, staffOnly: true },
];

/** The first segment of the current path, such as `/endpoints`. */
export function useSection(): string {
  return `/${usePathname().split("/")[1]}`;
}

/** On a phone the sections scroll sideways. */
function bringIntoView(link: HTMLAnchorElement | null): void {
  const row = link?.parentElement;
  row?.scrollTo({ left: (link?.offsetLeft ?? 0) - row.clientWidth / 2 });
}

export function Navigation(): ReactNode {
  const current = useSection();
  const { kind } = useViewer();
  return (
    <nav
      aria-label="Main"
      className="flex gap-0.5 overflow-x-auto px-3 pb-2 [scrollbar-width:none] max-sm:mask-r-from-80% max-sm:pr-20 lg:flex-col"
    >
      {SECTIONS.filter(({ staffOnly }) => !staffOnly || kind !== "portal").map(({ path, label, icon }) => (
        <Link
          key={path}
          href={path}
          ref={path === current ? bringIntoView : undefined}
          aria-current={path === current ? "page" : undefined}
          className="flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted -outline-offset-2 hover:bg-subtle hover:text-ink aria-[current]:bg-subtle aria-[current]:text-ink [&_svg]:size-4 max-lg:[&_svg]:hidden"
        >
          {icon}
          {label}
        </Link>
      ))}
    </nav>
  );
}
