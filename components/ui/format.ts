// One locale everywhere, so that the server and the browser render the same text.
const COUNT = new Intl.NumberFormat("en-US");
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });
const PERCENT = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 1, roundingMode: "floor" });

export function formatCount(count: number): string {
  return COUNT.format(count);
}

export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

/** Rounds down, so that only a perfect rate reads 100%. */
export function formatPercent(share: number): string {
  return PERCENT.format(share);
}

const UNITS = [
  { name: "d", ms: 86_400_000, from: 47.5 * 3_600_000 },
  { name: "h", ms: 3_600_000, from: 59.5 * 60_000 },
  { name: "min", ms: 60_000, from: 59_500 },
  { name: "s", ms: 1000, from: 999.5 },
];

export function formatDuration(ms: number, decimals = 1): string {
  // What would round to "60 s" or "60 min" moves up a unit.
  const unit = UNITS.find(({ from }) => ms >= from);
  return unit ? `${Number((ms / unit.ms).toFixed(decimals))} ${unit.name}` : `${Math.round(ms)} ms`;
}

export function formatRelative(at: number, now: number): string {
  const distance = Math.abs(at - now);
  if (at <= now + 2000 && distance < 5000) return "just now";
  return at > now ? `in ${formatDuration(distance, 0)}` : `${formatDuration(distance, 0)} ago`;
}

export function formatUtc(at: Date): string {
  return `${at.toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

/** In the reader's own zone, so it must not be rendered on the server. */
export function formatLocal(at: Date): string {
  return at.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
}
