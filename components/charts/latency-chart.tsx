"use client";

import type { ReactNode } from "react";
import { Line, LineChart } from "recharts";
import { formatDuration } from "@/components/ui/format";
import type { Series } from "@/lib/schemas/insights";
import { CHART_MARGIN, ChartFrame, FILL_FRAME, Legend, type Measure, TimeAxes } from "./chart-parts";

const MEASURES: Measure[] = [
  { key: "averageMs", label: "Average", color: "var(--color-accent-fill)" },
  { key: "slowestMs", label: "Slowest", color: "var(--color-muted)" },
];

export function LatencyChart({ series, className }: { series: Series; className?: string }): ReactNode {
  const { averageMs, slowestMs } = series.total;
  const label = `Response time: ${formatDuration(averageMs ?? 0)} on average, ${formatDuration(slowestMs ?? 0)} at worst`;
  return (
    <ChartFrame label={label} series={series} caption={<Legend measures={MEASURES} />} className={className}>
      <LineChart
        responsive
        style={FILL_FRAME}
        aria-label={label}
        data={series.buckets}
        margin={{ ...CHART_MARGIN, right: 8 }}
      >
        <TimeAxes series={series} measures={MEASURES} formatTick={formatDuration} formatValue={formatDuration} />
        {MEASURES.toReversed().map(({ key, color }) => (
          <Line
            key={key}
            dataKey={key}
            stroke={color}
            strokeWidth={1.5}
            // A bucket between two empty ones has no line to lie on.
            dot={{ r: 1.5, fill: color, strokeWidth: 0 }}
            activeDot={{ r: 3, strokeWidth: 0 }}
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </ChartFrame>
  );
}
