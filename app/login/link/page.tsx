import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLink } from "@/components/auth/dead-link";
import { EntryCard } from "@/components/auth/entry-card";
import { EntryForm } from "@/components/auth/entry-form";
import { redeemSignInLink } from "@/lib/dashboard/actions/sign-in";
import { landing } from "@/lib/dashboard/landing";
import type { SearchParams } from "@/lib/dashboard/session";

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
