import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EntryCard } from "@/components/auth/entry-card";
import { EntryForm } from "@/components/auth/entry-form";
import { ButtonLink } from "@/components/ui/button";
import { enterPortal } from "@/lib/dashboard/actions/sign-in";
import { landing } from "@/lib/dashboard/landing";
import { currentViewer, type SearchParams, whileRendering } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Webhook portal" };

export default async function PortalPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const link = await landing(searchParams, "portal_link");
  if (link) {
    const scope = link.grant === "test" ? `${link.subject} (test)` : link.subject;
    return (
      <EntryCard
        title={`Webhooks for ${scope}`}
        description="Manage your endpoints, see every delivery, and find out why one failed."
        footer="This link works once, and keeps this browser signed in for up to eight hours."
      >
        <EntryForm action={enterPortal} submit="Open the portal" token={link.token} />
      </EntryCard>
    );
  }
  const viewer = await whileRendering(currentViewer());
  return (
    <EntryCard
      title={(await searchParams).token ? "This link no longer works" : "You have left the portal"}
      description="A portal link works once, within an hour. Get a new one where you got the last."
    >
      {viewer && <ButtonLink href="/">Continue as {viewer.label}</ButtonLink>}
    </EntryCard>
  );
}
