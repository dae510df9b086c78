import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { revealSecretAction } from "@/lib/dashboard/actions/endpoints";
import type { Endpoint } from "@/lib/schemas/endpoint";

/** The secret leaves the server only when asked for, and each time is audited. */
export function SecretReveal({ endpoint }: { endpoint: Pick<Endpoint, "id" | "url"> }): ReactNode {
  const denied = useViewer().whyNot("endpoints.edit");
  const reveal = useAct(revealSecretAction);
  return (
    <div className="flex items-start gap-2">
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-2">
        {reveal.data ? (
          <CodeBlock label="secret" text={reveal.data.secret} />
        ) : (
          <p className="truncate rounded-md border bg-canvas px-3 py-2 font-mono text-xs/5 text-muted">
            whsec_{"•".repeat(32)}
          </p>
        )}
        {reveal.data && reveal.data.url !== endpoint.url && <CodeBlock label="unmasked URL" text={reveal.data.url} />}
      </div>
      <Button
        icon={reveal.data ? <EyeOff /> : <Eye />}
        pending={reveal.pending}
        disabledReason={denied}
        className="h-9.5"
        onClick={() => (reveal.data ? reveal.reset() : reveal.run({ id: endpoint.id }))}
      >
        {reveal.data ? "Hide" : "Reveal"}
      </Button>
    </div>
  );
}
