import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { useRead } from "@/components/data/use-read";
import { Dialog } from "@/components/ui/dialog";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { StepItem, Steps } from "@/components/ui/steps";
import { startRecoveryAction } from "@/lib/dashboard/actions/endpoints";
import type { Finding } from "@/lib/schemas/diagnosis";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { PingStep } from "../ping-step";
import { StatusButton } from "../status-button";
import { RecoveryChoice } from "./recovery-choice";
import { RecoveryProgress } from "./recovery-progress";
import { hoursCovering, lastHours, type Span, SpanPicker } from "./span-picker";

const PROGRESS_POLL_MS = 1000;

interface GuideProps {
  endpoint: Endpoint;
  findings: Finding[];
}

function Guide({ endpoint, findings }: GuideProps): ReactNode {
  const { id } = endpoint;
  const enabled = endpoint.status === "enabled";
  const [initialHours] = useState(() => hoursCovering(findings));
  const [span, setSpan] = useState<Span | null>(() => lastHours(initialHours));
  const start = useAct(startRecoveryAction);
  const latest = useRead("latestRecovery", { id }, { pollMs: PROGRESS_POLL_MS }).data;

  // A recovery that was running when the guide opened stays in view once it ends, like one started here.
  const [followedId, setFollowedId] = useState<string>();
  if (latest?.status === "running" && latest.id !== followedId) setFollowedId(latest.id);
  const startedId = start.data && "id" in start.data ? start.data.id : undefined;
  const recovery = latest && [followedId, startedId].includes(latest.id) ? latest : undefined;

  return (
    <Steps>
      <PingStep endpointId={id} />
      <StepItem title="Choose what to send" done={Boolean(recovery)}>
        {!recovery && <SpanPicker initialHours={initialHours} onChange={setSpan} />}
        {!recovery && span && (
          <RecoveryChoice
            endpointId={id}
            enabled={enabled}
            span={span}
            pending={start.pending || Boolean(startedId)}
            onRecover={(request) => start.run({ id, request })}
          />
        )}
      </StepItem>
      <StepItem
        title="Watch it catch up"
        description={
          <>
            {endpoint.ordered
              ? "In the order published, ahead of new events."
              : "Oldest first, giving way to new events."}{" "}
            It goes on if you close this, and each result shows in{" "}
            <TextLink href={`/deliveries?webhookId=${id}`}>the history</TextLink>.
          </>
        }
        waiting={!recovery}
        done={recovery?.status === "done"}
      >
        {recovery && <RecoveryProgress recovery={recovery} />}
        {recovery?.status === "running" && !enabled && (
          <Notice tone="warn" action={<StatusButton endpoint={endpoint} size="sm" />}>
            The recovery waits while the endpoint is disabled.
          </Notice>
        )}
      </StepItem>
    </Steps>
  );
}

interface Props extends GuideProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

export function RecoveryDialog({ endpoint, findings, ...dialog }: Props): ReactNode {
  return (
    <Dialog
      {...dialog}
      wide
      title="Recover after an outage"
      description="Sends what this endpoint has not received. Nothing that already arrived, or was canceled, is sent."
    >
      <Guide endpoint={endpoint} findings={findings} />
    </Dialog>
  );
}
