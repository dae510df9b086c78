import { deliver, subscribeTen } from "./load";
import { type Options, percentOf, row } from "./report";
import { withStage } from "./stage";
import { megabytes } from "./usage";

/** Ten minutes at full speed. Retention is one minute, so from then on it deletes as much as is added. */
export function soak({ scale }: Options): Promise<void> {
  const minuteMs = 60_000 * scale;
  return withStage({ HOOKWELL_RETENTION_DAYS: String(minuteMs / 86_400_000) }, async (stage) => {
    await subscribeTen(stage);
    const rates: number[] = [];
    for (let minute = 1; minute <= 10; minute++) {
      const start = performance.now();
      const before = stage.sink.received;
      while (performance.now() - start < minuteMs) await deliver(stage, { events: 20_000 * scale });
      const rate = ((stage.sink.received - before) * 1000) / (performance.now() - start);
      rates.push(rate);
      row(
        `Soak, minute ${minute}`,
        rate,
        "deliveries/s",
        `${percentOf(rate, rates[0], "the first")}, ${Math.round(megabytes(stage.pid, "VmRSS"))} MB`,
      );
    }
    const { rows } = await stage.sql.query("SELECT count(*)::int FROM finished_delivery");
    row("Soak: deliveries left in the history", rows[0].count, "", `of ${stage.sink.received.toLocaleString("en")}`);
  });
}
