"use client";

import { Download } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { AttemptsChart } from "@/components/charts/attempts-chart";
import { useRead } from "@/components/data/use-read";
import { FilterBar } from "@/components/lists/filter-chip";
import { present } from "@/components/lists/params";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useHref } from "@/components/ui/link";
import { PageFrame } from "@/components/ui/page";
import { Loaded, NothingMatches, NothingYet } from "@/components/ui/states";
import { Tooltip } from "@/components/ui/tooltip";
import { AllDeliveryFilters } from "./delivery-filters";
import { DeliveryTable } from "./delivery-table";
import { type DeliveryFilters, deliveryParams, histogramInput, withFilters } from "./params";

interface Props {
  filters: DeliveryFilters;
  onChange: (change: Partial<DeliveryFilters>) => void;
}

function Histogram({ filters, onChange }: Props): ReactNode {
  const query = useRead("series", histogramInput(filters));
  const select = (from: number, to: number) =>
    onChange({ range: null, createdAfter: new Date(from).toISOString(), createdBefore: new Date(to).toISOString() });
  // The table below reports a filter that is refused, and a chart of everything would mislead beside one event.
  if (query.error?.code === "invalid_request" || filters.eventId) return null;
  return (
    <Card className="overflow-visible *:py-3">
      <Loaded what="the histogram" query={query}>
        {(series) => <AttemptsChart series={series} onSelect={select} className="h-24" />}
      </Loaded>
      {(filters.status || filters.responseStatus) && (
        <p className="mt-1 text-xs text-muted">The chart counts attempts, so it leaves the status filters aside.</p>
      )}
    </Card>
  );
}

function ExportButton({ filters }: Pick<Props, "filters">): ReactNode {
  const href = useHref()(withFilters("/api/export/deliveries", { ...filters, cursor: null }));
  const download = () => Object.assign(document.createElement("a"), { href, download: "" }).click();
  return (
    <Tooltip content="Every delivery that matches the filters">
      <Button icon={<Download />} onClick={download}>
        Export CSV
      </Button>
    </Tooltip>
  );
}

export function DeliveriesScreen(): ReactNode {
  const [filters, setFilters] = useQueryStates(deliveryParams, { history: "push" });
  const onChange: Props["onChange"] = (change) => setFilters({ ...change, cursor: null });
  const filtered = Object.keys(present(filters)).length > 0;
  return (
    <PageFrame title="Deliveries" actions={<ExportButton filters={filters} />}>
      <FilterBar onClear={filtered ? () => setFilters(null) : undefined}>
        <AllDeliveryFilters filters={filters} onChange={onChange} />
      </FilterBar>
      <Histogram filters={filters} onChange={onChange} />
      <DeliveryTable
        filters={filters}
        onCursor={(cursor) => setFilters({ cursor })}
        empty={
          filtered ? (
            <NothingMatches what="deliveries" onClear={() => setFilters(null)} />
          ) : (
            <NothingYet title="No deliveries yet" action={<ButtonLink href="/endpoints">Go to endpoints</ButtonLink>}>
              A delivery appears here as soon as an event is published that an endpoint subscribes to.
            </NothingYet>
          )
        }
      />
    </PageFrame>
  );
}
