import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { ButtonLink } from "@/components/ui/button";

export function AddEndpointButton({ tenant }: { tenant?: string | null }): ReactNode {
  const href = tenant ? `/endpoints/new?${new URLSearchParams({ tenant })}` : "/endpoints/new";
  return (
    <ButtonLink href={href} variant="primary" icon={<Plus />} disabledReason={useViewer().whyNot("endpoints.edit")}>
      Add endpoint
    </ButtonLink>
  );
}
