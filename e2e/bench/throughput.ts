import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { generate } from "selfsigned";
import { scratchFolder } from "../support/scratch";
import { deliver, type Load, subscribeTen } from "./load";
import { medians, type Options, percentile, percentOf, row } from "./report";
import { startSink } from "./sink";
import { withStage } from "./stage";

const STORED_BYTES = `
  SELECT (pg_total_relation_size('finished_delivery') / (SELECT count(*) FROM finished_delivery))::int AS delivery,
    (pg_total_relation_size('event') / (SELECT count(*) FROM event))::int AS event`;

export async function throughput({ scale }: Options): Promise<void> {
  const folder = await scratchFolder();
  const { cert, private: key } = await generate([{ name: "commonName", value: "bench" }], {
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  await writeFile(join(folder.path, "ca.pem"), cert);
  const secure = await startSink({ cert, key });
  const failing = Object.assign(await startSink(), { status: 500 });
  const events = 30_000 * scale;
  const accepted = { single: [] as number[], batch: [] as number[] };
  let stored = { delivery: 0, event: 0 };

  const variant =
    (load: Load, { sink = undefined as typeof secure | undefined, rates = [] as number[] } = {}) =>
    () =>
      withStage({ NODE_EXTRA_CA_CERTS: join(folder.path, "ca.pem") }, async (stage) => {
        await subscribeTen(stage, sink && { url: sink.url });
        await deliver(stage, { ...load, events: load.events / 6 }, sink);
        const result = await deliver(stage, load, sink);
        rates.push(result.accepted);
        if (rates === accepted.single) stored = (await stage.sql.query(STORED_BYTES)).rows[0];
        return result.delivered;
      });

  const [plain, keyed, https, batch, large, failed] = await medians([
    variant({ events }, { rates: accepted.single }),
    variant({ events, keyed: true }),
    variant({ events }, { sink: secure }),
    variant({ events, batch: 100 }, { rates: accepted.batch }),
    variant({ events: events / 10, bytes: 100 * 1024 }),
    variant({ events }, { sink: failing }),
  ]);
  const [singleRate, batchRate] = [accepted.single, accepted.batch].map((rates) => percentile(rates, 0.5));
  row("Plain: 1 KiB events, one a request", plain, "deliveries/s");
  row("With an idempotency key on each", keyed, "deliveries/s", percentOf(keyed, plain, "plain"));
  row("To HTTPS receivers", https, "deliveries/s", percentOf(https, plain, "plain"));
  row("In batches of 100", batch, "deliveries/s", percentOf(batch, plain, "plain"));
  row("100 KiB events", large, "deliveries/s");
  row("To receivers that all answer 500", failed, "attempts/s", "each is slowed to 200 a second");
  row("Accepted one a request, while sending", singleRate, "events/s");
  row("Accepted in batches of 100, while sending", batchRate, "events/s", percentOf(batchRate, singleRate, "single"));
  row("Stored for a delivery with one attempt, with indexes", stored.delivery, "bytes");
  row("Stored for a 1 KiB event, with indexes", stored.event, "bytes");
  secure.close();
  failing.close();
  await folder.remove();
}
