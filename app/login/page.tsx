import type { Metadata } from "next";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { EntryCard } from "@/components/auth/entry-card";
import { EntryForm } from "@/components/auth/entry-form";
import { CurrentPassword } from "@/components/auth/password-fields";
import { Code } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { portalCookie } from "@/lib/auth/cookies";
import { localPath } from "@/lib/auth/local-path";
import { signIn } from "@/lib/dashboard/actions/sign-in";
import { currentViewer, type SearchParams, whileRendering } from "@/lib/dashboard/session";
import { sharedRuntime } from "@/lib/runtime/next-host";
import { needsSetup } from "@/lib/services/users/setup-link";

export const metadata: Metadata = { title: "Sign in" };

export default async function LoginPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const next = localPath((await searchParams).next);
  if (await whileRendering(currentViewer())) redirect(next);
  const runtime = await sharedRuntime();
  const fromPortal = (await cookies()).has(portalCookie(runtime.settings).name);
  if (!fromPortal && (await whileRendering(needsSetup(runtime)))) {
    return (
      <EntryCard
        title="Nobody has an account yet"
        description="To create the first admin, open the one-time link that Hookwell printed when it started."
      >
        <p className="text-muted">
          Lost it? Restart Hookwell for a new one, or run <Code>hookwell user add</Code>.
        </p>
      </EntryCard>
    );
  }
  const forgotten = (
    <>
      Forgot your password? An admin can give you a reset link, or run <Code>hookwell user reset</Code>.
    </>
  );
  return (
    <EntryCard title="Sign in" footer={forgotten}>
      {fromPortal && <Notice title="Your portal session has ended">Get a new link where you got the last one.</Notice>}
      <EntryForm action={signIn} submit="Sign in" next={next} email>
        <CurrentPassword />
      </EntryForm>
    </EntryCard>
  );
}
