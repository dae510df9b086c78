import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { RangePicker } from "@/components/charts/range-picker";
import { useRead } from "@/components/data/use-read";
import { EndpointDeliveries } from "@/components/deliveries/endpoint-deliveries";
import { formatCount } from "@/components/ui/format";
import { Loaded } from "@/components/ui/states";
import { Stat } from "@/components/ui/stats";
import { rangeParams } from "../params";
import { Traffic } from "../traffic";
import type { EndpointDetails } from "../with-endpoint";

export function DeliveriesTab({ endpoint }: { endpoint: EndpointDetails }): ReactNode {
  const { id: endpointId, consecutiveFailures, autoDisableAfter } = endpoint;
  const [{ range }, setParams] = useQueryStates(rangeParams);
  const query = useRead("series", { webhookId: endpointId, range });
  return (
    <div className="relative grid grid-cols-1 gap-4">
      <div className="md:absolute md:-top-14 md:right-0">
        <RangePicker value={range ?? query.data?.range ?? null} onChange={(next) => setParams({ range: next })} />
      </div>
      <Loaded what="the charts" query={query}>
        {(series) => (
          <Traffic series={series} endpointId={endpointId}>
            <Stat
              label="Failed deliveries in a row"
              value={formatCount(consecutiveFailures)}
              note={
                autoDisableAfter
                  ? `Disabled automatically at ${formatCount(autoDisableAfter)}`
                  : "Never disabled automatically"
              }
            />
          </Traffic>
        )}
      </Loaded>
      <EndpointDeliveries endpointId={endpointId} />
    </div>
  );
}
