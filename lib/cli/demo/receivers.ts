import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { generate } from "selfsigned";
import { DAY_MS } from "@/lib/schemas/durations";

export interface DemoRequest {
  path: string;
  headers: Record<string, string>;
  body: Buffer;
  /** How many requests this receiver had before. */
  index: number;
}

export interface DemoReply {
  status: number;
  body?: string;
  headers?: Record<string, string>;
  afterMs?: number;
}

export type Behaviour = (request: DemoRequest) => DemoReply | "hang" | "reset";

export interface DemoReceiver {
  origin: string;
  close(): Promise<void>;
}

/** A real server on loopback. With `expiredCertificate` it speaks HTTPS, under a certificate that ran out. */
export async function startDemoReceiver(behave: Behaviour, expiredCertificate = false): Promise<DemoReceiver> {
  let count = 0;
  const respond: RequestListener = async (request, response) => {
    const body = await buffer(request).catch(() => null);
    const reply = body ? behave({ ...addressing(request), body, index: count++ }) : "reset";
    if (reply === "reset") response.destroy();
    if (typeof reply === "string") return;
    await sleep(reply.afterMs ?? 15 + Math.random() ** 3 * 220, undefined, { ref: false });
    response.writeHead(reply.status, reply.headers).end(reply.body);
  };
  const server = expiredCertificate ? createTlsServer(await lapsedIdentity(), respond) : createServer(respond);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `${expiredCertificate ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

function addressing({ url = "/", headers }: IncomingMessage): Pick<DemoRequest, "path" | "headers"> {
  return { path: url.replace(/\?.*/, ""), headers: headers as Record<string, string> };
}

async function lapsedIdentity(): Promise<{ key: string; cert: string }> {
  const { private: key, cert } = await generate([{ name: "commonName", value: "Hookwell demo" }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: new Date(Date.now() - 92 * DAY_MS),
    notAfterDate: new Date(Date.now() - 2 * DAY_MS),
  });
  return { key, cert };
}
