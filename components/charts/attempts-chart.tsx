"use client";

import { type ReactNode, useState } from "react";
import { Bar, BarChart, type MouseHandlerDataParam, ReferenceArea } from "recharts";
import { cn } from "@/components/ui/cn";
import { formatCompact, formatCount, formatDuration } from "@/components/ui/format";
import type { Series } from "@/lib/schemas/insights";
import { CHART_MARGIN, ChartFrame, FILL_FRAME, Legend, type Measure, TimeAxes } from "./chart-parts";

/** Failures sit on the baseline, where a few among many are easiest to see. */
const MEASURES: Measure[] = [
  { key: "failed", label: "Failed", color: "var(--color-bad-fill)" },
  { key: "succeeded", label: "Succeeded", color: "var(--color-ok-fill)" },
];

const STEP_NAMES: Record<number, string> = { 60: "minute", 3600: "hour", 86400: "day" };

interface Props {
  series: Series;
  /** Lets a stretch of time be dragged out, or one bar clicked. `to` is exclusive. */
  onSelect?: (from: number, to: number) => void;
  className?: string;
}

export function AttemptsChart({ series, onSelect, className }: Props): ReactNode {
  const [drag, setDrag] = useState<{ start: number; end: number } | null>(null);
  const stepMs = series.stepSeconds * 1_000;
  const span = drag && { from: Math.min(drag.start, drag.end), to: Math.max(drag.start, drag.end) };

  const dragging = onSelect && {
    onMouseDown({ activeLabel: at }: MouseHandlerDataParam) {
      if (typeof at === "number") setDrag({ start: at, end: at });
    },
    onMouseMove({ activeLabel: at }: MouseHandlerDataParam) {
      if (drag && typeof at === "number") setDrag({ ...drag, end: at });
    },
    onMouseUp: finishDrag,
    onMouseLeave: finishDrag,
  };

  function finishDrag(): void {
    if (span) onSelect?.(span.from, span.to + stepMs);
    setDrag(null);
  }

  const { succeeded, failed } = series.total;
  const label = `Attempts over time: ${formatCount(succeeded)} succeeded and ${formatCount(failed)} failed`;
  const caption = (
    <>
      <Legend measures={MEASURES.toReversed()} />
      <span className="ml-auto">
        Attempts per {STEP_NAMES[series.stepSeconds] ?? formatDuration(stepMs)}
        {onSelect && <span className="max-sm:hidden"> · drag to choose a time range</span>}
      </span>
    </>
  );
  return (
    <ChartFrame {...{ label, series, caption }} className={cn(onSelect && "**:cursor-crosshair!", className)}>
      <BarChart
        responsive
        style={FILL_FRAME}
        aria-label={label}
        data={series.buckets}
        margin={CHART_MARGIN}
        barCategoryGap="12%"
        {...dragging}
      >
        <TimeAxes series={series} measures={MEASURES} formatTick={formatCompact} formatValue={formatCount} />
        {MEASURES.map(({ key, color }) => (
          <Bar key={key} dataKey={key} stackId="attempts" fill={color} isAnimationActive={false} />
        ))}
        {span && <ReferenceArea x1={span.from} x2={span.to} fill="var(--color-accent-fill)" fillOpacity={0.2} />}
      </BarChart>
    </ChartFrame>
  );
}
