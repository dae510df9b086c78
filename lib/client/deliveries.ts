import type { Page } from "@/lib/schemas/common";
import type { Delivery, DeliveryQuery } from "@/lib/schemas/delivery";
import type { Recovery } from "@/lib/schemas/recovery";
import { type Friendly, type Idempotent, path, Resource } from "./resource";

interface Target extends Idempotent {
  deliveryId: string;
}

export class WebhookDeliveries extends Resource {
  list(query?: Friendly<DeliveryQuery>): Promise<Page<Delivery>> {
    return this.page("/v1/webhook-deliveries", query);
  }

  retrieve(id: string): Promise<{ data: Delivery }> {
    return this.read(path`/v1/webhook-deliveries/${id}`);
  }

  /** Queues a new delivery for a failed one, and returns the new one. */
  replay({ deliveryId, idempotencyKey }: Target): Promise<Delivery> {
    return this.post(path`/v1/webhook-deliveries/${deliveryId}/replay`, { idempotencyKey });
  }

  /** Makes a pending delivery due now. */
  retry({ deliveryId, idempotencyKey }: Target): Promise<Delivery> {
    return this.post(path`/v1/webhook-deliveries/${deliveryId}/retry`, { idempotencyKey });
  }

  cancel({ deliveryId, idempotencyKey }: Target): Promise<Delivery> {
    return this.post(path`/v1/webhook-deliveries/${deliveryId}/cancel`, { idempotencyKey });
  }
}

export class Recoveries extends Resource {
  retrieve(id: string): Promise<{ data: Recovery }> {
    return this.read(path`/v1/recoveries/${id}`);
  }

  cancel({ recoveryId }: { recoveryId: string }): Promise<Recovery> {
    return this.transport.send({ method: "DELETE", path: path`/v1/recoveries/${recoveryId}` });
  }
}
