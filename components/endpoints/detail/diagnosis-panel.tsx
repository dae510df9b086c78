import { ChevronRight, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { HEALTH_LOOKS } from "@/components/status/health";
import { Badge } from "@/components/ui/badge";
import { Headline } from "@/components/ui/headline";
import { Time } from "@/components/ui/time";
import type { Diagnosis, Health } from "@/lib/schemas/diagnosis";
import type { EndpointDetails } from "../with-endpoint";
import { CustomerReport } from "./customer-report";
import { FindingBody, FindingSpan, isFailure } from "./finding";

const WITHOUT_FINDING: Record<Health, string> = {
  healthy: "Deliveries are getting through",
  degraded: "Deliveries are getting through again",
  failing: "Deliveries have just begun to fail",
  disabled: "The endpoint is disabled",
  idle: "Nothing has been sent lately",
};

const WARNING = { tone: "warn", icon: <TriangleAlert /> } as const;
const FACTS_IN_A_LINE = "flex flex-wrap gap-x-1.5 *:not-last:after:ml-1.5 *:not-last:after:content-['·']";

interface Props {
  endpoint: EndpointDetails;
  diagnosis: Diagnosis;
  onRecover: () => void;
}

/** The finding that matters most in full, and the others folded below it. */
export function DiagnosisPanel({ endpoint, diagnosis, onRecover }: Props): ReactNode {
  const { health, findings, changes, lastSuccessAt } = diagnosis;
  const lead = findings.find(({ ongoing }) => ongoing);
  const { tone, icon } = lead && (health === "healthy" || health === "idle") ? WARNING : HEALTH_LOOKS[health];
  const compared = changes.length > 0 || (endpoint.failingSince && lastSuccessAt);
  const outage = compared && findings.find(({ cause }) => isFailure(cause));
  const body = (finding: Diagnosis["findings"][number]) => (
    <FindingBody
      endpointId={endpoint.id}
      finding={finding}
      changes={finding === outage ? changes : undefined}
      onRecover={onRecover}
    />
  );
  return (
    <>
      <div className="grid grid-cols-1 gap-4 p-4">
        <div className="flex flex-wrap items-start justify-between gap-3">
          <Headline tone={tone} icon={icon} title={lead?.title ?? WITHOUT_FINDING[health]}>
            <p className={FACTS_IN_A_LINE}>
              {lead && <FindingSpan finding={lead} failingSince={endpoint.failingSince} />}
              <span>
                {lastSuccessAt ? (
                  <>
                    Last success <Time at={lastSuccessAt} />
                  </>
                ) : (
                  "No delivery has succeeded yet"
                )}
              </span>
            </p>
          </Headline>
          {findings.length > 0 && <CustomerReport id={endpoint.id} />}
        </div>
        {lead && <div className="md:pl-12">{body(lead)}</div>}
      </div>
      {findings
        .filter((finding) => finding !== lead)
        .map((finding) => (
          <details key={finding.cause} className="group/finding border-t">
            <summary className="flex flex-wrap items-center gap-x-2 gap-y-1 px-4 py-2.5 -outline-offset-2 hover:bg-canvas">
              <ChevronRight className="size-4 text-muted group-open/finding:rotate-90 md:mr-3.5 md:ml-2.5" />
              <span className="font-medium">{finding.title}</span>
              <Badge tone={finding.ongoing ? "warn" : "neutral"}>{finding.ongoing ? "Ongoing" : "Over"}</Badge>
              <span className={`${FACTS_IN_A_LINE} text-xs text-muted md:ml-auto`}>
                <FindingSpan finding={finding} />
              </span>
            </summary>
            <div className="px-4 pt-1 pb-4 md:pl-16">{body(finding)}</div>
          </details>
        ))}
    </>
  );
}
