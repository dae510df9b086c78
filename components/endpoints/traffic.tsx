import type { ReactNode } from "react";
import { AttemptsChart } from "@/components/charts/attempts-chart";
import { LatencyChart } from "@/components/charts/latency-chart";
import { Card } from "@/components/ui/card";
import { formatCount, formatDuration, formatPercent } from "@/components/ui/format";
import { useNavigate } from "@/components/ui/link";
import { Stat, Stats } from "@/components/ui/stats";
import { counted } from "@/lib/domain/wording";
import { RANGE_LABELS, type Series } from "@/lib/schemas/insights";

interface Props {
  series: Series;
  /** The one endpoint that the series is of, if any. */
  endpointId?: string;
  /** More `Stat`s. */
  children?: ReactNode;
}

/** The figures and charts of a stretch of time. Dragging on the chart opens those deliveries. */
export function Traffic({ series, endpointId, children }: Props): ReactNode {
  const navigate = useNavigate();
  const { succeeded, failed, successRate, averageMs, slowestMs } = series.total;

  function openHistory(from: number, to: number): void {
    const span = { createdAfter: new Date(from).toISOString(), createdBefore: new Date(to).toISOString() };
    navigate(`/deliveries?${new URLSearchParams(endpointId ? { webhookId: endpointId, ...span } : span)}`);
  }

  return (
    <>
      <Stats>
        <Stat label="Delivered" value={formatCount(succeeded)} note={series.range && RANGE_LABELS[series.range]} />
        <Stat
          label="Success rate"
          value={successRate === null ? "–" : formatPercent(successRate)}
          note={
            successRate === null
              ? "No attempts"
              : `${formatCount(failed)} of ${counted(succeeded + failed, "attempt")} failed`
          }
        />
        <Stat
          label="Average response"
          value={averageMs === null ? "–" : formatDuration(averageMs)}
          note={slowestMs !== null && `Slowest ${formatDuration(slowestMs)}`}
        />
        {children}
      </Stats>
      <div className="grid grid-cols-1 gap-4 md:grid-cols-5">
        <Card title="Deliveries over time" className="md:col-span-3">
          <AttemptsChart series={series} onSelect={openHistory} />
        </Card>
        <Card title="Response time" className="md:col-span-2">
          <LatencyChart series={series} />
        </Card>
      </div>
    </>
  );
}
