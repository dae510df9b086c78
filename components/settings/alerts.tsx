"use client";

import { BellRing, Send } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useReadPages } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { endpointName } from "@/components/endpoints/name";
import { PingReport } from "@/components/endpoints/ping-report";
import { ShowMore } from "@/components/lists/show-more";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Confirm } from "@/components/ui/confirm";
import { Fact, Facts } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { Loaded, NothingYet } from "@/components/ui/states";
import { deleteEndpointAction, pingEndpointAction } from "@/lib/dashboard/actions/endpoints";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { NewAlertDestination } from "./new-alert-destination";

const ALERTS = {
  "endpoint.failing": "Five minutes of failures with no success. Once for each incident.",
  "endpoint.recovered": "A delivery succeeded after that alert.",
  "endpoint.disabled": "Hookwell disabled the endpoint. Someone has to enable it.",
};

function AlertDestination({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, url, status, failingSince, payloadFormat } = endpoint;
  const name = endpointName(endpoint);
  const ping = useAct(pingEndpointAction);
  const remove = useAct(deleteEndpointAction, { success: `Removed ${name}` });
  return (
    <li className="grid grid-cols-1 gap-3 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-56">
          <p className="flex items-center gap-2">
            <TextLink href={`/endpoints/${id}`} className="truncate font-medium">
              {name}
            </TextLink>
            <Badge>{payloadFormat === "slack" ? "Slack" : "JSON"}</Badge>
            {status === "disabled" ? (
              <Badge tone="warn">Disabled</Badge>
            ) : (
              failingSince && <Badge tone="bad">Failing</Badge>
            )}
          </p>
          <p className="truncate font-mono text-xs/5 text-muted">{url}</p>
        </div>
        <Button size="sm" icon={<Send />} pending={ping.pending} onClick={() => ping.run({ id })}>
          Send a test
        </Button>
        <Confirm
          trigger={<Button size="sm">Remove</Button>}
          title={`Remove ${name}?`}
          description="It gets no more alerts."
          confirmLabel="Remove destination"
          onConfirm={() => remove.run({ id })}
        />
      </div>
      {ping.data && (
        <div className="rounded-md border p-3">
          <PingReport endpointId={id} result={ping.data} />
        </div>
      )}
    </li>
  );
}

export function Alerts(): ReactNode {
  const { environment } = useViewer();
  const destinations = useReadPages("alertDestinations", {});
  return (
    <div className="grid grid-cols-1 gap-4">
      <Card
        flush
        title="Alert destinations"
        description={`Where Hookwell reports trouble with ${environment} endpoints.`}
        actions={<NewAlertDestination />}
      >
        <Loaded what="the destinations" query={destinations}>
          {(rows) =>
            rows.length === 0 ? (
              <NothingYet icon={<BellRing />} title="Nobody is told yet">
                Add a destination, and hear of a failing endpoint before its customer writes in.
              </NothingYet>
            ) : (
              <ul className="divide-y">
                {rows.map((endpoint) => (
                  <AlertDestination key={endpoint.id} endpoint={endpoint} />
                ))}
              </ul>
            )
          }
        </Loaded>
        <ShowMore query={destinations} />
      </Card>
      <Card
        title="What raises an alert"
        description="Alerts are events in the tenant _system, so they are retried and kept like any other."
      >
        <Facts className="max-sm:gap-x-3">
          {Object.entries(ALERTS).map(([type, when]) => (
            <Fact key={type} label={<Code>{type}</Code>}>
              {when}
            </Fact>
          ))}
        </Facts>
      </Card>
    </div>
  );
}
