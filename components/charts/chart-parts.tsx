"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { cn } from "@/components/ui/cn";
import type { Bucket, Series } from "@/lib/schemas/insights";

export interface Measure {
  key: Exclude<keyof Bucket, "at">;
  label: string;
  color: string;
}

export const CHART_MARGIN = { top: 8, right: 0, bottom: 0, left: 0 };
export const FILL_FRAME = { width: "100%", height: "100%" };

const TICK = { fill: "var(--color-muted)", fontSize: 11 };
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const DAY_AND_CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const TWO_DAYS_SECONDS = 172_800;
const TICK_MINUTES = [1, 2, 5, 10, 30, 60, 120, 240, 480];
const MOST_TICKS = 8;

/** The buckets to label: each day's first, or else those that start at a round time. */
function roundTimes({ buckets, stepSeconds }: Series, days: boolean): number[] {
  const starts = buckets.map((bucket) => bucket.at);
  if (days) return starts.filter((at) => DAY.format(at) !== DAY.format(at - stepSeconds * 1_000));
  const choices = TICK_MINUTES.map((minutes) => starts.filter((at) => at % (minutes * 60_000) === 0));
  return choices.find((ticks) => ticks.length <= MOST_TICKS) ?? starts;
}

function Swatch({ color }: { color: string }): ReactNode {
  return <span className="size-2 shrink-0 rounded-xs" style={{ background: color }} />;
}

export function Legend({ measures }: { measures: Measure[] }): ReactNode {
  return measures.map(({ label, color }) => (
    <span key={label} className="flex items-center gap-1.5">
      <Swatch color={color} />
      {label}
    </span>
  ));
}

interface FrameProps {
  /** What the chart shows, in one sentence for those who cannot see it. */
  label: string;
  series: Series;
  caption: ReactNode;
  className?: string;
  children: ReactNode;
}

export function ChartFrame({ label, series, caption, className, children }: FrameProps): ReactNode {
  return (
    <figure aria-label={label} className="grid grid-cols-1 gap-1">
      <div className={cn("relative h-44 select-none [&_:focus:not(:focus-visible)]:outline-none", className)}>
        {children}
        {series.total.successRate === null && (
          <p className="pointer-events-none absolute inset-0 bottom-6 grid place-items-center text-muted">
            <span className="bg-surface px-2">No attempts in this range</span>
          </p>
        )}
      </div>
      <figcaption className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted">{caption}</figcaption>
    </figure>
  );
}

interface AxesProps {
  series: Series;
  measures: Measure[];
  formatTick: (value: number) => string;
  formatValue: (value: number) => string;
}

/** The grid, both axes and the tooltip. Times are the reader's own: Recharts draws nothing on the server. */
export function TimeAxes({ series, measures, formatTick, formatValue }: AxesProps): ReactNode {
  const { buckets, stepSeconds, total } = series;
  const days = buckets.length * stepSeconds > TWO_DAYS_SECONDS;

  function details({ label }: { label?: string | number }): ReactNode {
    const bucket = buckets.find(({ at }) => at === label);
    if (!bucket) return null;
    return (
      <div role="status" className="grid gap-1 rounded-md border bg-surface px-2.5 py-2 text-xs shadow-lg">
        <p className="text-muted">{DAY_AND_CLOCK.formatRange(bucket.at, bucket.at + stepSeconds * 1_000)}</p>
        {measures.map(({ key, label: name, color }) => (
          <p key={key} className="flex items-center gap-1.5">
            <Swatch color={color} />
            {name}
            <span className="ml-auto pl-4 font-medium tabular-nums">
              {bucket[key] === null ? "–" : formatValue(bucket[key])}
            </span>
          </p>
        ))}
      </div>
    );
  }

  return (
    <>
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="at"
        ticks={roundTimes(series, days)}
        tickFormatter={(at: number) => (days ? DAY : CLOCK).format(at)}
        tick={TICK}
        tickLine={false}
        axisLine={{ stroke: "var(--color-line-strong)" }}
        interval="equidistantPreserveStart"
        minTickGap={40}
        height={22}
      />
      <YAxis
        tickFormatter={(value: number) => (total.successRate === null ? "" : formatTick(value).replace(" ", "\u00a0"))}
        tick={TICK}
        tickCount={4}
        interval={0}
        niceTicks="snap125"
        tickLine={false}
        axisLine={false}
        allowDecimals={false}
        width="auto"
      />
      <Tooltip
        content={details}
        filterNull={false}
        isAnimationActive={false}
        wrapperStyle={{ zIndex: 10 }}
        cursor={{ fill: "var(--color-subtle)", stroke: "var(--color-line)" }}
      />
    </>
  );
}
