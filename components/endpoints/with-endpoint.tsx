import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/components/data/use-read";
import { useViewer } from "@/components/data/use-viewer";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageFrame } from "@/components/ui/page";
import { Loaded, NothingYet } from "@/components/ui/states";
import type { ReadOutput } from "@/lib/dashboard/reads";

export type EndpointDetails = ReadOutput<"endpoint">;

interface Props {
  id: string;
  children: (endpoint: EndpointDetails) => ReactNode;
}

export function WithEndpoint({ id, children }: Props): ReactNode {
  const query = useRead("endpoint", { id });
  const { environment } = useViewer();
  if (query.error?.code !== "webhook_not_found") {
    return (
      <Loaded what="the endpoint" query={query}>
        {children}
      </Loaded>
    );
  }
  const history = (
    <ButtonLink href={`/deliveries?${new URLSearchParams({ webhookId: id })}`}>See its deliveries</ButtonLink>
  );
  return (
    <PageFrame title="Endpoint not found" back={{ href: "/endpoints", label: "Endpoints" }}>
      <Card>
        <NothingYet icon={<SearchX />} title={`No endpoint in ${environment} has this id`} action={history}>
          It may belong to the other environment. If it was deleted, its deliveries are still in the history.
        </NothingYet>
      </Card>
    </PageFrame>
  );
}
