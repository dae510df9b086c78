import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { type Receiver, type ReceiverHandler, startReceiver } from "../support/receiver";
import { until } from "../support/until";

/**
 * A receiver at the port that a fixture's URLs name. Start it before anything that sends, and close it last.
 * It waits for another run of this test to free the port, and fails if nothing does.
 */
export async function startReceiverAt(port: number, handler?: ReceiverHandler): Promise<Receiver> {
  let inner: Receiver | undefined;
  const door = createServer((caller) =>
    inner ? pipeline(caller, connect(inner.port, "127.0.0.1"), caller, () => {}) : caller.destroy(),
  );
  const opened = () => once(door.listen(port, "127.0.0.1"), "listening").catch(() => null);
  await until(`port ${port} of 127.0.0.1 to be free`, opened, 60_000);
  const receiver = await startReceiver(handler);
  inner = receiver;
  return {
    ...receiver,
    port,
    url: `http://127.0.0.1:${port}`,
    async close() {
      door.close();
      await receiver.close();
    },
  };
}
