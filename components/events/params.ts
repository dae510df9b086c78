import { createSerializer, type inferParserType, parseAsString } from "nuqs/server";
import { present, timeParams } from "@/components/lists/params";
import { type EventRowsQuery, PAGE_ROWS } from "@/lib/schemas/history";

/** Named as in the API. */
export const eventParams = {
  type: parseAsString,
  tenant: parseAsString,
  reference: parseAsString,
  ...timeParams,
  cursor: parseAsString,
};

export const withEventFilters = createSerializer(eventParams);

export function eventsInput(filters: inferParserType<typeof eventParams>): EventRowsQuery {
  return { ...present(filters), limit: PAGE_ROWS };
}

export const EVENT_TYPES_INPUT = { limit: 100 };
