import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/domain/wording";
import { type Cause, causeSchema } from "@/lib/schemas/attempt";
import type { Change, Finding, FindingCause } from "@/lib/schemas/diagnosis";
import { Evidence, Fix } from "../explanation";

/** Requests overlap, so an outage's first failures can be mixed with its last successes. */
const SAME_OUTAGE_MS = 60_000;

/** The causes that our side of the connection can mend, and what the button to the form says. */
const EDITS: Partial<Record<FindingCause, string>> = {
  dns: "Edit the URL",
  wrong_path: "Edit the URL",
  gone: "Edit the URL",
  redirect: "Edit the URL",
  destination_blocked: "Edit the URL",
  rate_limited: "Set a rate limit",
  not_subscribed: "Edit the event types",
  filtered_out: "Edit the filter",
};

export function isFailure(cause: FindingCause): cause is Cause {
  return causeSchema.safeParse(cause).success;
}

/** A cause that came, went and came back is dated from `failingSince`, the start of the present outage. */
export function FindingSpan({ finding, failingSince }: { finding: Finding; failingSince?: string | null }): ReactNode {
  const { cause, count, ongoing, firstSeenAt, lastSeenAt } = finding;
  const recurred =
    isFailure(cause) &&
    failingSince &&
    firstSeenAt &&
    Date.parse(failingSince) - Date.parse(firstSeenAt) > SAME_OUTAGE_MS;
  const beganAt = recurred ? failingSince : firstSeenAt;
  const seenAt = ongoing ? beganAt : lastSeenAt;
  return (
    <>
      {seenAt && (
        <span>
          {ongoing ? "Began" : "Last seen"} <Time at={seenAt} />
        </span>
      )}
      {isFailure(cause) && (
        <span>
          {counted(count, "failed attempt")}
          {recurred && (
            <>
              , the first <Time at={firstSeenAt} />
            </>
          )}
        </span>
      )}
    </>
  );
}

function Changes({ changes }: { changes: Change[] }): ReactNode {
  if (changes.length === 0) {
    return <p className="text-muted">No change was seen in the URL, secret, headers, address or certificate.</p>;
  }
  return (
    <ul className="grid gap-2 wrap-anywhere">
      {changes.map(({ field, summary, before, after, at, by }) => (
        <li key={field + at}>
          {summary}{" "}
          <span className="text-muted">
            <Time at={at} />
            {by && `, by ${by}`}
          </span>
          {before && after && (
            <p className="mt-1 grid grid-cols-[auto_minmax(0,1fr)] gap-x-2 gap-y-0.5 text-xs">
              <span className="text-muted">Was</span>
              <code>{before}</code>
              <span className="text-muted">Now</span>
              <code>{after}</code>
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

interface Props {
  endpointId: string;
  finding: Finding;
  /** Left out where there was no earlier success to compare with. */
  changes?: Change[];
  onRecover: () => void;
}

export function FindingBody({ endpointId, finding, changes, onRecover }: Props): ReactNode {
  const { cause, evidence, fix, suggestedUrl, sampleDeliveryId } = finding;
  const denied = useViewer().whyNot("endpoints.edit");
  const heading = "mb-1 text-xs font-semibold text-muted";
  return (
    <div className="grid grid-cols-1 items-start gap-x-8 gap-y-4 md:grid-cols-[minmax(0,1fr)_22rem]">
      {" "}
      <div className="grid grid-cols-1 gap-x-8 gap-y-4 xl:auto-cols-fr xl:grid-flow-col xl:grid-cols-none">
        <div>
          <h3 className={heading}>How we know</h3>
          <Evidence lines={evidence} />
          {sampleDeliveryId && (
            <TextLink href={`/deliveries/${sampleDeliveryId}`} className="mt-2 inline-flex items-center gap-1">
              See a delivery <ArrowRight className="size-3.5" />
            </TextLink>
          )}
        </div>
        {changes && (
          <div>
            <h3 className={heading}>What changed since the last success</h3>
            <Changes changes={changes} />
          </div>
        )}
      </div>
      <div className="max-md:order-first">
        <Fix endpointId={endpointId} fix={fix} suggestedUrl={suggestedUrl}>
          {cause === "endpoint_disabled" && (
            <Button variant="primary" onClick={onRecover}>
              Enable and recover
            </Button>
          )}
          {isFailure(cause) && !finding.ongoing && <Button onClick={onRecover}>Recover what failed</Button>}
          {(cause === "secret_rotated" || cause === "auth_rejected") && (
            <ButtonLink href={`/endpoints/${endpointId}?tab=secret`} scroll={false} disabledReason={denied}>
              Go to the secret
            </ButtonLink>
          )}
          {EDITS[cause] && !suggestedUrl && (
            <ButtonLink href={`/endpoints/${endpointId}/edit`} disabledReason={denied}>
              {EDITS[cause]}
            </ButtonLink>
          )}
        </Fix>
      </div>
    </div>
  );
}
