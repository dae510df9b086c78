import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { NothingYet } from "@/components/ui/states";

export function NoLongerKept({ what, list }: { what: string; list: string }): ReactNode {
  return (
    <NothingYet
      icon={<SearchX />}
      title={`No such ${what}`}
      action={<ButtonLink href={list}>Back to the list</ButtonLink>}
    >
      It may be in the other environment, or older than the history that is kept. Check that the id is whole.
    </NothingYet>
  );
}
