import { Radio } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { Button } from "@/components/ui/button";
import { StepItem } from "@/components/ui/steps";
import { pingEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { PingReport } from "./ping-report";

/** A step of a guide. Without an endpoint it waits. */
export function PingStep({ endpointId }: { endpointId: string | undefined }): ReactNode {
  const ping = useAct(pingEndpointAction);
  return (
    <StepItem
      title="Check that it answers"
      description="A ping is one signed request. It is not retried, and does not count against the endpoint."
      done={ping.data?.success}
      waiting={!endpointId}
    >
      {endpointId && (
        <>
          <Button
            icon={<Radio />}
            pending={ping.pending}
            className="w-fit"
            onClick={() => ping.run({ id: endpointId })}
          >
            Send a ping
          </Button>
          {ping.data && (
            <div className="rounded-md border p-3">
              <PingReport endpointId={endpointId} result={ping.data} />
            </div>
          )}
        </>
      )}
    </StepItem>
  );
}
