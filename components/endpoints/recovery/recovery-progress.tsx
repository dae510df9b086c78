import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useRead } from "@/components/data/use-read";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { formatCount } from "@/components/ui/format";
import { ProgressBar } from "@/components/ui/progress";
import { cancelRecoveryAction } from "@/lib/dashboard/actions/endpoints";
import { counted } from "@/lib/domain/wording";
import type { Recovery } from "@/lib/schemas/recovery";

const STATUS_WORDS = { running: "Recovering", done: "Done", canceled: "Stopped" };

export function RecoveryProgress({ recovery }: { recovery: Recovery }): ReactNode {
  const { id, status, counting, queued, counts, include } = recovery;
  const stop = useAct(cancelRecoveryAction, { success: "Recovery stopped" });
  const total = Math.max(
    queued,
    include.reduce((sum, kind) => sum + counts[kind], 0),
  );
  return (
    <div className="grid gap-2">
      <div className="flex min-h-7 items-center justify-between gap-2">
        <p role="status" className="tabular-nums">
          <span className="font-medium">{counting ? "Counting what to recover" : STATUS_WORDS[status]}:</span>{" "}
          {counting
            ? `${counted(total, "event")} so far`
            : `${formatCount(queued)} of ${counted(total, "event")} queued`}
        </p>
        {status === "running" && (
          <Confirm
            trigger={<Button size="sm">Stop</Button>}
            title="Stop the recovery?"
            description="What is already queued is still sent. You can recover the rest later."
            confirmLabel="Stop recovery"
            onConfirm={() => stop.run({ id })}
          />
        )}
      </div>
      <ProgressBar label="Recovery" share={status === "done" ? 1 : queued / Math.max(total, 1)} />
    </div>
  );
}

/** Shows on the endpoint's page for as long as a recovery runs, whoever started it. */
export function RunningRecovery({ endpointId }: { endpointId: string }): ReactNode {
  const recovery = useRead("latestRecovery", { id: endpointId }).data;
  if (recovery?.status !== "running") return null;
  return (
    <Card aria-label="Recovery">
      <RecoveryProgress recovery={recovery} />
    </Card>
  );
}
