import type { ReactNode } from "react";
import { counted } from "@/lib/domain/wording";
import type { Series } from "@/lib/schemas/insights";

const HEIGHT = 20;
const SLOT = 4;
/** So that one failure among thousands of successes can still be seen. */
const LEAST_HEIGHT = 1.5;

/** Three plain paths, because a table draws one of these on every row. */
export function Sparkline({ series }: { series: Series }): ReactNode {
  const { buckets, total } = series;
  const peak = Math.max(1, ...buckets.map((bucket) => bucket.succeeded + bucket.failed));
  const bars = (height: (bucket: (typeof buckets)[number]) => number) =>
    buckets.map((bucket, index) => `M${index * SLOT} ${HEIGHT}v${-height(bucket).toFixed(1)}h3V${HEIGHT}z`).join("");
  const scaled = (count: number) => count && Math.max((count / peak) * HEIGHT, LEAST_HEIGHT);
  return (
    <svg
      role="img"
      aria-label={`${counted(total.succeeded + total.failed, "attempt")}, ${total.failed} failed`}
      viewBox={`0 0 ${buckets.length * SLOT - 1} ${HEIGHT}`}
      preserveAspectRatio="none"
      className="h-5 w-24 max-w-full"
    >
      <path d={bars(() => 1)} className="fill-line" />
      <path d={bars((bucket) => scaled(bucket.succeeded + bucket.failed))} className="fill-ok-fill" />
      <path d={bars((bucket) => scaled(bucket.failed))} className="fill-bad-fill" />
    </svg>
  );
}
