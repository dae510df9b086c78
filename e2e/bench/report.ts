export interface Options {
  /** Multiplies the amount of work. Figures are comparable only at 1. */
  scale: number;
}

export function row(measure: string, value: number, unit: string, note = ""): void {
  const figure = value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
  console.log(`| ${measure.padEnd(62)} | ${figure.padStart(8)} ${unit.padEnd(12)} | ${note.padEnd(44)} |`);
}

export function percentOf(value: number, base: number, name: string): string {
  return `${Math.round((100 * value) / base)}% of ${name}`;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the variants in turn, three times over, so that a slow minute cannot favour one. Returns each one's median. */
export async function medians(variants: (() => Promise<number>)[]): Promise<number[]> {
  const figures = variants.map((): number[] => []);
  for (let round = 0; round < 3; round++) {
    for (const [i, variant] of variants.entries()) figures[i]?.push(await variant());
  }
  return figures.map((runs) => percentile(runs, 0.5));
}
