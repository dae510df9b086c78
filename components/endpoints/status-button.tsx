import { CirclePause, CirclePlay } from "lucide-react";
import type { ReactNode } from "react";
import { useAct } from "@/components/data/use-act";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { updateEndpointAction } from "@/lib/dashboard/actions/endpoints";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { endpointName } from "./name";

interface Props extends Pick<ButtonProps, "size" | "variant" | "className"> {
  endpoint: Pick<Endpoint, "id" | "status" | "description" | "url">;
}

const OUTCOMES = {
  enabled: "is enabled. Events it missed are sent only if you recover them.",
  disabled: "is disabled.",
};

/** Each button sets a value, so a page that is out of date cannot flip the endpoint the wrong way. */
export function StatusButton({ endpoint, ...look }: Props): ReactNode {
  const change = useAct(updateEndpointAction, {
    success: (changed) => `${endpointName(changed)} ${OUTCOMES[changed.status]}`,
  });
  const set = (status: Endpoint["status"]) => change.run({ id: endpoint.id, changes: { status } });
  if (endpoint.status === "disabled") {
    return (
      <Button {...look} icon={<CirclePlay />} pending={change.pending} onClick={() => set("enabled")}>
        Enable
      </Button>
    );
  }
  return (
    <Confirm
      trigger={
        <Button {...look} icon={<CirclePause />}>
          Disable
        </Button>
      }
      title={`Disable ${endpointName(endpoint)}?`}
      description="Waiting deliveries pause until you enable it. It gets no new events meanwhile, but you can recover those afterwards."
      confirmLabel="Disable endpoint"
      variant="primary"
      onConfirm={() => set("disabled")}
    />
  );
}
