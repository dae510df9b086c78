import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { NothingYet } from "@/components/ui/states";

export function NotFoundScreen(): ReactNode {
  return (
    <div className="pt-[12vh]">
      <h1 className="sr-only">Not found</h1>
      <NothingYet
        icon={<Compass />}
        title="There is no such page"
        action={<ButtonLink href="/">Go to the overview</ButtonLink>}
      >
        Check the address, or search for the id you are after.
      </NothingYet>
    </div>
  );
}
