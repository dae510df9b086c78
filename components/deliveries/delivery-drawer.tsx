"use client";

import { Maximize2 } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Drawer } from "@/components/ui/drawer";
import { Loaded } from "@/components/ui/states";
import { DeliveryDetail } from "./delivery-detail";
import { useDelivery } from "./use-delivery";

export function DeliveryDrawer({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useDelivery(id);
  const wholePage = (
    <ButtonLink
      href={`/deliveries/${encodeURIComponent(id)}`}
      size="icon"
      variant="ghost"
      icon={<Maximize2 />}
      aria-label="Open as a page"
    />
  );
  return (
    <Drawer
      open
      onClose={onClose}
      title={`Delivery ${query.data ? `of ${query.data.eventType}` : ""}`}
      actions={wholePage}
    >
      <Loaded what="this delivery" query={query}>
        {(delivery) => (
          // The last delivery stays in view until the next has loaded, but must not be acted on in its place.
          <div key={delivery.id} aria-busy={query.isPlaceholderData} className="aria-busy:pointer-events-none">
            <DeliveryDetail delivery={delivery} />
          </div>
        )}
      </Loaded>
    </Drawer>
  );
}
