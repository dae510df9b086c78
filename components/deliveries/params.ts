import { createSerializer, type inferParserType, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { present, timeParams } from "@/components/lists/params";
import type { ReadInput } from "@/lib/dashboard/reads";
import { causeSchema } from "@/lib/schemas/attempt";
import { deliveryStatusSchema } from "@/lib/schemas/delivery";
import { type DeliveryRowsQuery, PAGE_ROWS } from "@/lib/schemas/history";

/** Named as in the API. */
export const deliveryParams = {
  status: parseAsStringLiteral(deliveryStatusSchema.options),
  cause: parseAsStringLiteral(causeSchema.options),
  responseStatus: parseAsString,
  eventType: parseAsString,
  tenant: parseAsString,
  webhookId: parseAsString,
  eventId: parseAsString,
  ...timeParams,
  cursor: parseAsString,
};
export type DeliveryFilters = inferParserType<typeof deliveryParams>;

export const withFilters = createSerializer(deliveryParams);

/** The delivery that is open in the drawer. */
export const OPEN_PARAM = "delivery";

export function rowsInput(filters: Partial<DeliveryFilters>): DeliveryRowsQuery {
  return { ...present(filters), limit: PAGE_ROWS };
}

/** Attempts are added up by endpoint, event type and cause, so the histogram can follow only those filters. */
export function histogramInput(filters: DeliveryFilters): ReadInput<"series"> {
  const { range, createdAfter: from, createdBefore: to, webhookId, tenant, eventType, cause } = filters;
  return present({ range, from, to, webhookId, tenant, eventType, cause });
}
