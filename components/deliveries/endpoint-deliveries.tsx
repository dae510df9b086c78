"use client";

import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { NothingMatches, NothingYet } from "@/components/ui/states";
import { OutcomeFilters } from "./delivery-filters";
import { DeliveryTable } from "./delivery-table";
import { deliveryParams, withFilters } from "./params";

const { status, cause, cursor } = deliveryParams;
const PARAMS = { status, cause, cursor };

export function EndpointDeliveries({ endpointId }: { endpointId: string }): ReactNode {
  const [filters, setFilters] = useQueryStates(PARAMS);
  return (
    <div className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <OutcomeFilters filters={filters} onChange={(change) => setFilters({ ...change, cursor: null })} />
        <ButtonLink
          size="sm"
          variant="ghost"
          href={withFilters("/deliveries", { ...filters, webhookId: endpointId, cursor: null })}
        >
          More filters and export
        </ButtonLink>
      </div>
      <DeliveryTable
        oneEndpoint
        filters={{ ...filters, webhookId: endpointId }}
        onCursor={(next) => setFilters({ cursor: next })}
        empty={
          filters.status || filters.cause || filters.cursor ? (
            <NothingMatches what="deliveries" onClear={() => setFilters(null)} />
          ) : (
            <NothingYet title="No deliveries to this endpoint yet">
              Publish an event of a type that it subscribes to, for its tenant. A ping is not a delivery.
            </NothingYet>
          )
        }
      />
    </div>
  );
}
