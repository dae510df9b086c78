import { Counter, Gauge, Registry } from "prom-client";
import { readLifetimeTotals } from "@/lib/history/totals/lifetime";
import type { Context } from "@/lib/runtime/context";
import { causeSchema } from "@/lib/schemas/attempt";
import { Refusal } from "@/lib/schemas/errors";
import { authorize } from "../access";
import { readGauges } from "./gauges";

/** Prometheus text for the caller's environment. It all comes from the database, so every process gives the same. */
export async function renderMetrics(ctx: Context): Promise<{ text: string; contentType: string }> {
  authorize(ctx, "metrics.read");
  const { environment, tenant } = ctx.actor;
  if (tenant !== null) {
    throw new Refusal("insufficient_scope", "Metrics cover every tenant. Use a key that is not tied to a tenant.");
  }
  const registry = new Registry();
  registry.setDefaultLabels({ environment });

  const byCause = (name: string, help: string) => {
    const counter = new Counter({ name, help, labelNames: ["cause"], registers: [registry] });
    // A series that first appears at 1 would hide its first increase.
    for (const cause of ["none", ...causeSchema.options]) counter.inc({ cause }, 0);
    return counter;
  };
  const attempts = byCause("hookwell_attempts_total", 'Attempts, by cause of failure. A success has the cause "none".');
  const seconds = byCause("hookwell_attempt_duration_seconds_total", "The time that those attempts took, added up.");
  for (const { cause, count, durationMs } of await readLifetimeTotals(ctx.runtime.db, environment)) {
    const labels = { cause: cause || "none" };
    attempts.inc(labels, count);
    seconds.inc(labels, durationMs / 1000);
  }
  for (const { name, help, value } of await readGauges(ctx.runtime.db, environment)) {
    new Gauge({ name, help, registers: [registry] }).set(value);
  }
  return { text: await registry.metrics(), contentType: registry.contentType };
}
