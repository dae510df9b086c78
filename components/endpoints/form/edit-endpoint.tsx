"use client";

import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { useNavigate } from "@/components/ui/link";
import { PageFrame } from "@/components/ui/page";
import { updateEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { endpointName } from "../name";
import { type EndpointDetails, WithEndpoint } from "../with-endpoint";
import { editsBetween, toDraft } from "./draft";
import { EndpointForm } from "./endpoint-form";

function Editor({ endpoint }: { endpoint: EndpointDetails }): ReactNode {
  const navigate = useNavigate();
  const [stored] = useState(endpoint);
  const initial = toDraft(stored);
  const href = `/endpoints/${endpoint.id}?tab=settings`;
  const change = useAct(updateEndpointAction, {
    inlineError: true,
    success: "Changes saved",
    onSuccess: () => navigate(href),
  });
  return (
    <PageFrame
      title="Edit endpoint"
      description="Retries that are waiting use the new URL and headers too."
      back={{ href, label: endpointName(endpoint) }}
    >
      <EndpointForm
        initial={initial}
        editing
        stored={stored}
        cancelHref={href}
        saving={change}
        onSave={(draft) => change.run({ id: endpoint.id, changes: editsBetween(initial, draft) })}
      />
    </PageFrame>
  );
}

export function EditEndpoint({ id }: { id: string }): ReactNode {
  return <WithEndpoint id={id}>{(endpoint) => <Editor endpoint={endpoint} />}</WithEndpoint>;
}
