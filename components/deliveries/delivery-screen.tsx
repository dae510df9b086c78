"use client";

import type { ReactNode } from "react";
import { NoLongerKept } from "@/components/events/no-longer-kept";
import { Card } from "@/components/ui/card";
import { PageFrame } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { DeliveryDetail } from "./delivery-detail";
import { useDelivery } from "./use-delivery";

export function DeliveryScreen({ id }: { id: string }): ReactNode {
  const query = useDelivery(id);
  const title = query.data ? `Delivery of ${query.data.eventType}` : "Delivery";
  return (
    <PageFrame title={title} back={{ href: "/deliveries", label: "Deliveries" }}>
      <Card className="@container">
        {query.error?.code === "webhook_delivery_not_found" ? (
          <NoLongerKept what="delivery" list="/deliveries" />
        ) : (
          <Loaded what="this delivery" query={query}>
            {(delivery) => <DeliveryDetail delivery={delivery} />}
          </Loaded>
        )}
      </Card>
    </PageFrame>
  );
}
