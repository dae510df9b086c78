import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { EntryCard } from "./entry-card";

/** `children` say how to get a new one. */
export function DeadLink({ children }: { children: ReactNode }): ReactNode {
  return (
    <EntryCard title="This link no longer works" description={<>It has expired or was already used. {children}</>}>
      <ButtonLink href="/login">Go to sign-in</ButtonLink>
    </EntryCard>
  );
}
