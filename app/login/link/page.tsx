import type { Metadata } from "next";
import type { ReactNode } from "react";
import { landing } from "@/app/_server/landing";
import type { SearchParams } from "@/app/_server/session";
import { redeemSignInLink } from "@/app/login/actions";
import { DeadLink } from "@/components/auth/dead-link";
import { EntryCard } from "@/components/auth/entry-card";
import { EntryForm } from "@/components/auth/entry-form";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInLinkPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const link = await landing(searchParams, "sign_in");
  if (!link) return <DeadLink>Sign in with your password instead.</DeadLink>;
  return (
    <EntryCard title="Welcome" description={`This link signs you in as ${link.subject}. It works once.`}>
      <EntryForm action={redeemSignInLink} submit="Sign in" token={link.token} />
    </EntryCard>
  );
}
