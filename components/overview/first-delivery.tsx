import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { PingStep } from "@/components/endpoints/ping-step";
import { SecretReveal } from "@/components/endpoints/secret-reveal";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageFrame } from "@/components/ui/page";
import { StepItem, Steps } from "@/components/ui/steps";
import { createEndpointAction } from "@/lib/dashboard/actions/endpoints";
import type { ReadOutput } from "@/lib/dashboard/reads";
import { CAUSES } from "@/lib/domain/causes/catalogue";
import type { Delivery } from "@/lib/schemas/delivery";
import { FirstEndpoint } from "./first-endpoint";
import { PublishStep } from "./publish-step";

function Arrival({ delivery }: { delivery: Delivery | null }): ReactNode {
  if (!delivery?.attemptCount) {
    return (
      <p role="status" className="flex items-center gap-2 text-muted">
        <LoaderCircle className="size-4 motion-safe:animate-spin" />
        {delivery ? "The event is queued." : "Waiting for the first event."}
      </p>
    );
  }
  const { id, cause, eventType, responseStatus } = delivery;
  const open = <ButtonLink href={`/deliveries/${id}`}>See the delivery</ButtonLink>;
  if (cause) {
    return (
      <Notice tone="bad" title={CAUSES[cause].title} action={open}>
        {CAUSES[cause].fix}
      </Notice>
    );
  }
  return (
    <Notice tone="ok" title="Your first event was delivered" action={open}>
      The receiver answered {responseStatus} to {eventType}.
    </Notice>
  );
}

interface Props {
  steps: ReadOutput<"firstSteps">;
  onLeave: () => void;
}

export function FirstDelivery({ steps, onLeave }: Props): ReactNode {
  const { kind } = useViewer();
  const add = useAct(createEndpointAction, { inlineError: true });
  const endpoint = steps.endpoint ?? add.data ?? null;
  const delivered = steps.delivery?.status === "succeeded";
  const leave = (
    <Button variant={delivered ? "primary" : "secondary"} onClick={onLeave}>
      {delivered ? "Go to the overview" : "Skip this guide"}
    </Button>
  );
  return (
    <div className="mx-auto max-w-3xl lg:pt-4">
      <PageFrame
        title="Your first delivery"
        description="From nothing to a signed webhook in about a minute."
        actions={leave}
      >
        <Card className="md:p-2">
          <h2 className="sr-only">Steps</h2>
          <Steps>
            <StepItem title="Add an endpoint" done={Boolean(endpoint)}>
              {endpoint ? (
                <p className="wrap-anywhere">
                  <TextLink href={`/endpoints/${endpoint.id}`} className="font-mono">
                    {endpoint.url}
                  </TextLink>
                </p>
              ) : (
                <FirstEndpoint saving={add} onSave={(url) => add.run({ url })} />
              )}
            </StepItem>
            <StepItem
              title="Give the receiver its secret"
              description="With it, any Standard Webhooks library can verify that a request is genuine."
              waiting={!endpoint}
              done={delivered}
            >
              {add.data ? (
                <CodeBlock label="secret" text={add.data.secret} />
              ) : (
                endpoint && <SecretReveal endpoint={endpoint} />
              )}
            </StepItem>
            <PingStep endpointId={endpoint?.id} />
            {kind === "user" && <PublishStep endpoint={endpoint} done={Boolean(steps.delivery)} />}
            <StepItem title="Watch it arrive" waiting={!endpoint} done={delivered}>
              <Arrival delivery={steps.delivery} />
            </StepItem>
          </Steps>
        </Card>
      </PageFrame>
    </div>
  );
}
