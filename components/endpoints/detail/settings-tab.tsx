import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { useViewer } from "@/components/data/use-viewer";
import { PortalLinkButton } from "@/components/settings/portal-link";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Confirm } from "@/components/ui/confirm";
import { Fact, Facts } from "@/components/ui/facts";
import { useNavigate } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { deleteEndpointAction } from "@/lib/dashboard/actions/endpoints";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";
import { endpointName } from "../name";
import { RetrySchedule } from "../retry-schedule";
import type { EndpointDetails } from "../with-endpoint";
import { SETTING_VIEWS, type SettingRow } from "./setting-views";

export function EditButton({ id }: { id: string }): ReactNode {
  return (
    <ButtonLink href={`/endpoints/${id}/edit`} icon={<Pencil />} disabledReason={useViewer().whyNot("endpoints.edit")}>
      Edit
    </ButtonLink>
  );
}

function ActionRow({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 px-4 py-3">
      <div>
        <h2 className="font-medium">{title}</h2>
        <p className="text-muted">{hint}</p>
      </div>
      {children}
    </div>
  );
}

function PortalRow({ tenant }: { tenant: string }): ReactNode {
  if (useViewer().kind === "portal" || tenant === SYSTEM_TENANT) return null;
  return (
    <ActionRow title="Let the customer in" hint="A portal link opens these screens for this tenant's endpoints alone.">
      <PortalLinkButton tenant={tenant} />
    </ActionRow>
  );
}

function DeleteRow({ endpoint }: { endpoint: EndpointDetails }): ReactNode {
  const navigate = useNavigate();
  const denied = useViewer().whyNot("endpoints.edit");
  const remove = useAct(deleteEndpointAction, { success: "Endpoint deleted", onSuccess: () => navigate("/endpoints") });
  const confirm = (
    <Confirm
      trigger={
        <Button icon={<Trash2 />} className="text-bad" disabledReason={denied}>
          Delete
        </Button>
      }
      title={`Delete ${endpointName(endpoint)}?`}
      description="Its waiting deliveries are canceled and its secret is destroyed. This cannot be undone. To stop for a while, disable it instead."
      confirmLabel="Delete endpoint"
      onConfirm={() => remove.run({ id: endpoint.id })}
    />
  );
  return (
    <ActionRow title="Delete this endpoint" hint="Its past deliveries stay in the history.">
      {confirm}
    </ActionRow>
  );
}

function SettingFacts({ card, endpoint }: { card: SettingRow["card"]; endpoint: EndpointDetails }): ReactNode {
  return Object.entries(SETTING_VIEWS).map(([name, { row }]) => {
    if (row?.card !== card) return null;
    const value = row.value(endpoint);
    return value === null ? null : (
      <Fact key={name} label={row.label}>
        {value}
      </Fact>
    );
  });
}

export function EndpointSettingsTab({ endpoint }: { endpoint: EndpointDetails }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4 xl:grid-cols-2">
      <Card title="What is sent">
        <Facts>
          <SettingFacts card="what" endpoint={endpoint} />
          <Fact label="Created">
            <Time at={endpoint.createdAt} />
          </Fact>
          <Fact label="Changed">
            <Time at={endpoint.updatedAt} />
          </Fact>
        </Facts>
      </Card>
      <Card title="How it is sent">
        <RetrySchedule policy={endpoint.retryPolicy} />
        <Facts className="mt-4">
          <SettingFacts card="how" endpoint={endpoint} />
        </Facts>
      </Card>
      <Card flush className="col-span-full divide-y">
        <PortalRow tenant={endpoint.tenant} />
        <DeleteRow endpoint={endpoint} />
      </Card>
    </div>
  );
}
