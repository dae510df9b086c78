import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { SettingsScreen } from "@/components/settings/settings-screen";
import { chosenTab, type SettingsTab } from "@/components/settings/tabs";
import { pageContext, type SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Settings" };

const READS = {
  keys: { apiKeys: {} },
  users: { team: {} },
  alerts: { alertDestinations: {} },
  audit: { auditLog: {} },
  portal: {},
  account: {},
} satisfies Record<SettingsTab, object>;

export default async function SettingsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { actor, runtime } = await pageContext(searchParams);
  if (actor.kind === "portal") notFound();
  const tab = chosenTab((await searchParams).tab, actor.permissions);
  return (
    <Prefetch searchParams={searchParams} reads={READS[tab]}>
      <SettingsScreen publicUrl={runtime.settings.publicUrl} />
    </Prefetch>
  );
}
