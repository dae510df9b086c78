import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { StepItem } from "@/components/ui/steps";
import { createKeyAction } from "@/lib/dashboard/actions/settings";
import { firstRequest } from "@/lib/domain/shell/first-request";
import { DEFAULT_TENANT } from "@/lib/schemas/actor";
import type { Endpoint } from "@/lib/schemas/endpoint";
import type { CreatedKey } from "@/lib/schemas/key";

/** Publishes an event that the endpoint subscribes to. */
function curlLine(key: CreatedKey, { tenant, eventTypes: [pattern = "*"] }: Endpoint): string {
  return firstRequest(window.location.origin, key, {
    type: pattern === "*" ? undefined : pattern.replace("*", "hello"),
    tenant: tenant === DEFAULT_TENANT ? undefined : tenant,
  });
}

export function PublishStep({ endpoint, done }: { endpoint: Endpoint | null; done: boolean }): ReactNode {
  const denied = useViewer().whyNot("admin");
  const create = useAct(createKeyAction);
  return (
    <StepItem
      title="Publish an event"
      description={
        create.data
          ? "Paste this into a terminal. It holds your new key, which is shown only this once."
          : "Your application does this with an API key. Make one, and get a command that is ready to run."
      }
      waiting={!endpoint}
      done={done}
    >
      {create.data && endpoint ? (
        <CodeBlock label="curl command" text={curlLine(create.data, endpoint)} />
      ) : (
        <Button
          icon={<KeyRound />}
          className="w-fit"
          pending={create.pending}
          disabledReason={denied}
          onClick={() => create.run({ name: "First key" })}
        >
          Create an API key
        </Button>
      )}
    </StepItem>
  );
}
