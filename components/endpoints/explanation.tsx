import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { updateEndpointAction } from "@/lib/dashboard/actions/endpoints";
import type { Finding } from "@/lib/schemas/diagnosis";
import { useLeftBehind } from "./form/left-behind";

export function Evidence({ lines }: { lines: string[] }): ReactNode {
  return (
    <ul className="grid list-disc gap-1 pl-4 wrap-anywhere marker:text-line-strong">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

interface FixProps extends Pick<Finding, "fix" | "suggestedUrl"> {
  endpointId: string;
  /** Buttons that carry the fix out. */
  children?: ReactNode;
}

export function Fix({ fix, suggestedUrl, endpointId, children }: FixProps): ReactNode {
  const viewer = useViewer();
  const leftBehind = useLeftBehind(endpointId, viewer.tenant === null ? null : suggestedUrl);
  const denied = viewer.whyNot("endpoints.edit") ?? leftBehind;
  const change = useAct(updateEndpointAction, { success: "URL changed. Send a ping to check it." });
  return (
    <div className="grid grid-cols-1 content-start gap-2 rounded-md bg-accent-soft p-3 wrap-anywhere">
      <div>
        <p className="mb-0.5 flex items-center gap-1.5 text-xs font-semibold text-accent">
          <Wrench className="size-3.5" />
          How to fix it
        </p>
        <p className="text-base">{fix}</p>
      </div>
      {suggestedUrl && <code className="text-xs">{suggestedUrl}</code>}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {suggestedUrl && (
          <Button
            variant="primary"
            pending={change.pending}
            disabledReason={change.data?.url === suggestedUrl ? "The endpoint has this URL now." : denied}
            onClick={() => change.run({ id: endpointId, changes: { url: suggestedUrl } })}
          >
            Use this URL
          </Button>
        )}
        {children}
      </div>
    </div>
  );
}
