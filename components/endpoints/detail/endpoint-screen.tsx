"use client";

import { History, Radio, X } from "lucide-react";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useAct } from "@/components/data/use-act";
import { useRead } from "@/components/data/use-read";
import { HealthBadge } from "@/components/status/health";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CopyId } from "@/components/ui/copy";
import { TextLink } from "@/components/ui/link";
import { PageFrame } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { pingEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { endpointName } from "../name";
import { tabParam } from "../params";
import { PingReport } from "../ping-report";
import { RecoveryDialog } from "../recovery/recovery-dialog";
import { RunningRecovery } from "../recovery/recovery-progress";
import { StatusButton } from "../status-button";
import { type EndpointDetails, WithEndpoint } from "../with-endpoint";
import { ActivityTab } from "./activity-tab";
import { DeliveriesTab } from "./deliveries-tab";
import { DiagnosisPanel } from "./diagnosis-panel";
import { SecretTab } from "./secret-tab";
import { EditButton, EndpointSettingsTab } from "./settings-tab";

function Identity({ endpoint: { id, url, tenant } }: { endpoint: EndpointDetails }): ReactNode {
  return (
    <>
      <p title={url} className="line-clamp-2 font-mono text-ink break-all">
        {url}
      </p>
      <p className="mt-1 flex flex-wrap items-center gap-x-4 gap-y-1 text-xs">
        <span className="wrap-anywhere">
          Tenant <TextLink href={`/endpoints?${new URLSearchParams({ tenant })}`}>{tenant}</TextLink>
        </span>
        <CopyId id={id} />
      </p>
    </>
  );
}

function Screen({ endpoint }: { endpoint: EndpointDetails }): ReactNode {
  const { id } = endpoint;
  const diagnosis = useRead("diagnosis", { id });
  const ping = useAct(pingEndpointAction);
  const [tab, setTab] = useQueryState("tab", tabParam);
  const [recovering, setRecovering] = useState(false);

  const actions = (
    <>
      <Button icon={<Radio />} pending={ping.pending} onClick={() => ping.run({ id })}>
        Ping
      </Button>
      <Button icon={<History />} onClick={() => setRecovering(true)}>
        Recover
      </Button>
      <StatusButton endpoint={endpoint} />
      <EditButton id={id} />
    </>
  );
  return (
    <PageFrame
      title={endpointName(endpoint)}
      badge={diagnosis.data && <HealthBadge health={diagnosis.data.health} />}
      description={<Identity endpoint={endpoint} />}
      back={{ href: "/endpoints", label: "Endpoints" }}
      actions={actions}
    >
      {ping.data && (
        <Card aria-label="Ping result" className="relative">
          <PingReport endpointId={id} result={ping.data} />
          <Button
            size="icon"
            variant="ghost"
            icon={<X />}
            aria-label="Dismiss"
            className="absolute top-2 right-2"
            onClick={ping.reset}
          />
        </Card>
      )}
      {!recovering && <RunningRecovery endpointId={id} />}
      <Card flush aria-label="Diagnosis">
        <Loaded what="the diagnosis" query={diagnosis}>
          {(data) => <DiagnosisPanel endpoint={endpoint} diagnosis={data} onRecover={() => setRecovering(true)} />}
        </Loaded>
      </Card>
      <Tabs
        label="Endpoint"
        value={tab}
        onChange={setTab}
        tabs={[
          { value: "deliveries", label: "Deliveries", content: <DeliveriesTab endpoint={endpoint} /> },
          { value: "settings", label: "Settings", content: <EndpointSettingsTab endpoint={endpoint} /> },
          { value: "secret", label: "Secret", content: <SecretTab endpoint={endpoint} /> },
          { value: "activity", label: "Activity", content: <ActivityTab id={id} /> },
        ]}
      />
      <RecoveryDialog
        endpoint={endpoint}
        findings={diagnosis.data?.findings ?? []}
        open={recovering}
        onOpenChange={setRecovering}
      />
    </PageFrame>
  );
}

export function EndpointScreen({ id }: { id: string }): ReactNode {
  return <WithEndpoint id={id}>{(endpoint) => <Screen endpoint={endpoint} />}</WithEndpoint>;
}
