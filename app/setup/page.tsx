import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLink } from "@/components/auth/dead-link";
import { EntryCard } from "@/components/auth/entry-card";
import { EntryForm } from "@/components/auth/entry-form";
import { NewPassword } from "@/components/auth/password-fields";
import { createFirstAdmin } from "@/lib/dashboard/actions/sign-in";
import { landing } from "@/lib/dashboard/landing";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Set up" };

export default async function SetupPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const link = await landing(searchParams, "setup");
  if (!link) return <DeadLink>Until the first admin exists, each start of Hookwell prints a new one.</DeadLink>;
  return (
    <EntryCard title="Create the first admin" description="This account can do everything, and invites everyone else.">
      <EntryForm action={createFirstAdmin} submit="Create account" token={link.token} email>
        <NewPassword />
      </EntryForm>
    </EntryCard>
  );
}
