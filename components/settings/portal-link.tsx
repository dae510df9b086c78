"use client";

import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { createPortalLinkAction } from "@/lib/dashboard/actions/settings";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";
import { LinkShownOnce } from "./shown-once";

export function PortalLinkButton({
  tenant,
  disabledReason,
}: {
  tenant: string;
  disabledReason?: string | false;
}): ReactNode {
  const viewer = useViewer();
  const create = useAct(createPortalLinkAction);
  if (viewer.kind === "portal" || tenant === SYSTEM_TENANT) return null;
  return (
    <>
      <Button
        icon={<Link2 />}
        pending={create.pending}
        disabledReason={viewer.whyNot("portal.invite") ?? disabledReason}
        onClick={() => create.run({ tenant })}
      >
        Make portal link
      </Button>
      <Dialog
        open={create.data !== undefined}
        onOpenChange={create.reset}
        title={`Portal link for ${tenant}`}
        description={`It opens this tenant's ${viewer.environment} endpoints, secrets, deliveries and events.`}
      >
        {create.data && <LinkShownOnce label="portal link" link={create.data} />}
      </Dialog>
    </>
  );
}
