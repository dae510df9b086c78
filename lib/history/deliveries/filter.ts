import type { Prisma } from "@/lib/db/client";
import { type Visibility, visibleWith } from "@/lib/db/sql/visible";
import type { Cause } from "@/lib/schemas/attempt";
import type { DeliveryStatus } from "@/lib/schemas/delivery";

/** What a list of deliveries can be narrowed by. `cause` and `responseStatus` are those of the latest attempt. */
export interface DeliveryFilter {
  status?: DeliveryStatus;
  eventId?: string;
  endpointId?: string;
  tenant?: string;
  eventType?: string;
  cause?: Cause;
  responseStatus?: number;
}

/** The filters that mean the same on the queue, the history and the history's groups. */
export function commonConditions(visibility: Visibility, filter: DeliveryFilter): Prisma.Sql {
  return visibleWith(visibility, {
    tenant: filter.tenant,
    endpoint_id: filter.endpointId,
    event_type: filter.eventType,
    cause: filter.cause,
    response_status: filter.responseStatus,
  });
}

/** Whether only deliveries whose latest attempt failed can match. */
export function asksForFailedAttempt({ cause, responseStatus = 200 }: DeliveryFilter): boolean {
  return cause !== undefined || responseStatus < 200 || responseStatus > 299;
}
