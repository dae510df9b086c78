import { Building2, Send, Webhook, Zap } from "lucide-react";
import type { ReactNode } from "react";
import { useViewer } from "@/components/data/use-viewer";
import { SECTIONS } from "@/components/shell/navigation";
import { HealthBadge } from "@/components/status/health";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import type { Environment } from "@/lib/schemas/actor";
import type { SearchHit } from "@/lib/schemas/insights";

export interface Choice {
  path: string;
  icon: ReactNode;
  title: string;
  detail?: string;
  aside?: ReactNode;
}

const KINDS = {
  endpoint: { name: "Endpoint", icon: <Webhook />, path: "/endpoints/" },
  delivery: { name: "Delivery", icon: <Send />, path: "/deliveries/" },
  event: { name: "Event", icon: <Zap />, path: "/events/" },
  tenant: { name: "Tenant", icon: <Building2 />, path: "/endpoints?tenant=" },
};

function choiceOf(hit: SearchHit, current: Environment): Choice {
  const { name, icon, path } = KINDS[hit.kind];
  const elsewhere = hit.environment !== current;
  const environment = elsewhere ? `${path.includes("?") ? "&" : "?"}env=${hit.environment}` : "";
  return {
    path: path + encodeURIComponent(hit.id) + environment,
    icon,
    title: hit.title,
    detail: `${name} · ${hit.detail}`,
    aside: (
      <span className="flex shrink-0 items-center gap-2 text-xs text-muted">
        {elsewhere && <Badge tone="warn">In {hit.environment}</Badge>}
        {hit.health && <HealthBadge health={hit.health} />}
        {hit.createdAt && <Time at={hit.createdAt} />}
      </span>
    ),
  };
}

/** What the search found, and then the screens whose names match. */
export function useChoices(text: string, hits: SearchHit[]): Choice[] {
  const { kind, environment } = useViewer();
  const screens = SECTIONS.filter(
    ({ label, staffOnly }) => label.toLowerCase().startsWith(text.toLowerCase()) && !(staffOnly && kind === "portal"),
  );
  return [
    ...hits.map((hit) => choiceOf(hit, environment)),
    ...screens.map(({ path, icon, label }) => ({ path, icon, title: label })),
  ];
}
