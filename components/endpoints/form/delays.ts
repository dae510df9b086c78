const UNIT_SECONDS = { d: 86_400, h: 3600, m: 60, s: 1 };

/** Reads a list such as "30s, 5m, 2h" as seconds. A part that is not a delay becomes NaN. */
export function parseDelays(text: string): number[] {
  const parts = text.split(",").map((part) => part.trim());
  return parts.filter(Boolean).map((part) => {
    const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?) ?([dhms])?$/.exec(part.replace(/min$/, "m")) ?? [];
    return Math.round(Number(amount) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS]);
  });
}

/** Writes each delay in the largest unit that keeps it exact. */
export function formatDelays(delaysSeconds: number[]): string {
  return delaysSeconds
    .map((seconds) => {
      const [unit, size] = Object.entries(UNIT_SECONDS).find(([, size]) => seconds % size === 0) ?? ["s", 1];
      return `${seconds / size}${unit}`;
    })
    .join(", ");
}
