import { Ban, Check, Clock } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { formatUtc } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { rotateSecretAction } from "@/lib/dashboard/actions/endpoints";
import { SecretReveal } from "../secret-reveal";
import type { EndpointDetails } from "../with-endpoint";
import { RotateSecret } from "./rotate-secret";

const CURRENT = { tone: "ok", icon: <Check />, children: "Current" } as const;
const OVERLAPPING = { tone: "warn", icon: <Clock />, children: "Still signs" } as const;
const RETIRED = { icon: <Ban />, children: "Retired" } as const;

function Term({ createdAt, expiresAt, signs }: EndpointDetails["secretTerms"][number]): ReactNode {
  const old = signs ? OVERLAPPING : RETIRED;
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t px-4 py-2.5">
      <span className="w-24">
        <Badge {...(expiresAt ? old : CURRENT)} />
      </span>
      <span className="mr-auto text-muted">
        Made <Time at={createdAt} />
      </span>
      {expiresAt ? (
        <span>
          {signs ? "Stops" : "Stopped"} <Time at={expiresAt} />{" "}
          <span className="text-muted">({formatUtc(new Date(expiresAt))})</span>
        </span>
      ) : (
        "Signs until it is rotated"
      )}
    </li>
  );
}

export function SecretTab({ endpoint }: { endpoint: EndpointDetails }): ReactNode {
  const rotate = useAct(rotateSecretAction, { success: "Secret rotated" });
  return (
    <Card
      flush
      title="Signing secret"
      description="The receiver verifies each request with it, using any Standard Webhooks library."
      actions={<RotateSecret onRotate={(overlapSeconds) => rotate.run({ id: endpoint.id, overlapSeconds })} />}
      className="max-w-3xl"
    >
      <div className="grid grid-cols-1 gap-2 p-4">
        {rotate.data ? (
          <>
            <Notice tone="ok">This is the new secret. Give it to the receiver.</Notice>
            <CodeBlock label="secret" text={rotate.data.secret} />
          </>
        ) : (
          <SecretReveal key={endpoint.secretTerms[0]?.createdAt} endpoint={endpoint} />
        )}
      </div>
      <ul aria-label="Secrets">
        {endpoint.secretTerms.map((term) => (
          <Term key={term.createdAt} {...term} />
        ))}
      </ul>
    </Card>
  );
}
