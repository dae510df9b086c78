import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLink } from "@/components/auth/dead-link";
import { EntryCard } from "@/components/auth/entry-card";
import { EntryForm } from "@/components/auth/entry-form";
import { NewPassword } from "@/components/auth/password-fields";
import { acceptInvitation } from "@/lib/dashboard/actions/sign-in";
import { landing } from "@/lib/dashboard/landing";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Choose a password" };

export default async function InvitePage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const link = await landing(searchParams, "invitation", "password_reset");
  if (!link) return <DeadLink>Ask an admin for a new one.</DeadLink>;
  const { submit, ...heading } =
    link.purpose === "invitation"
      ? {
          title: "Join Hookwell",
          description: `You are invited with the ${link.grant} role.`,
          submit: "Create account",
        }
      : { title: "Choose a new password", description: "This signs you out everywhere else.", submit: "Save password" };
  return (
    <EntryCard {...heading}>
      <EntryForm action={acceptInvitation} submit={submit} token={link.token} email={link.subject}>
        <NewPassword />
      </EntryForm>
    </EntryCard>
  );
}
