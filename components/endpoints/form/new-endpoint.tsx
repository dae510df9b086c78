"use client";

import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { PageFrame } from "@/components/ui/page";
import { createEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { toDraft, toInput } from "./draft";
import { EndpointForm } from "./endpoint-form";

const BACK = { href: "/endpoints", label: "Endpoints" };

export function NewEndpoint({ tenant }: { tenant?: string }): ReactNode {
  const add = useAct(createEndpointAction, { inlineError: true });
  if (add.data) {
    return (
      <PageFrame
        title="Endpoint added"
        description={<span className="font-mono wrap-anywhere">{add.data.url}</span>}
        back={BACK}
      >
        <Card
          title="Give the receiver its signing secret"
          description="It proves that a request came from you. You can reveal it again on the endpoint's page."
          className="max-w-2xl"
        >
          <CodeBlock label="secret" text={add.data.secret} />
          <ButtonLink href={`/endpoints/${add.data.id}`} variant="primary" className="mt-4" autoFocus>
            Open the endpoint
          </ButtonLink>
        </Card>
      </PageFrame>
    );
  }
  return (
    <PageFrame title="Add an endpoint" description="Only the URL is required." back={BACK}>
      <EndpointForm
        initial={toDraft({ tenant })}
        editing={false}
        cancelHref={BACK.href}
        saving={add}
        onSave={(draft) => add.run(toInput(draft))}
      />
    </PageFrame>
  );
}
