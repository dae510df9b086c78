import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { folderForTest } from "@/e2e/support/for-test";
import { clientAddressHeader } from "@/lib/platform/client-address";
import { relay } from "./relay";

const SECRET = "s".repeat(32);
const ADDRESS = clientAddressHeader(SECRET);

/** What the server behind the relay sees of a request that ends in `rest`. */
async function relayed(rest: string, trustedProxies: string[] = []): Promise<Record<string, string>> {
  const folder = await folderForTest();
  const socketPath = join(folder, "s");
  const settings = { publicUrl: "https://hooks.example.com", trustedProxies, secret: SECRET };
  const back = createServer(async (request, response) => {
    response.end(JSON.stringify({ ...request.headers, body: await text(request) }));
  }).listen(socketPath);
  const front = createServer((request, response) => relay(socketPath, request, response, settings));
  onTestFinished(() => void [front.close(), back.close()]);
  await once(front.listen(0, "127.0.0.1"), "listening");
  const socket = connect((front.address() as AddressInfo).port, "127.0.0.1");
  socket.write(`GET /page HTTP/1.1\r\nhost: internal:3000\r\nconnection: close\r\n${rest}`);
  const reply = await text(socket);
  return JSON.parse(reply.slice(reply.indexOf("{")));
}

const CLAIMS = "x-hookwell-client-address: 192.0.2.1\r\nx-forwarded-for: 192.0.2.2\r\n\r\n";

it("believes no address that a client claims", async () => {
  expect((await relayed(CLAIMS))[ADDRESS]).toBe("unknown");
});

it("passes on the address that a trusted proxy forwards", async () => {
  expect((await relayed(CLAIMS, ["127.0.0.0/8"]))[ADDRESS]).toBe("192.0.2.2");
});

it("keeps the visitor's address on a request that the dashboard makes to itself", async () => {
  expect((await relayed(`${ADDRESS}: 192.0.2.3\r\n${CLAIMS}`, ["127.0.0.0/8"]))[ADDRESS]).toBe("192.0.2.3");
});

it("vouches for the public origin and for no other", async () => {
  const hostFor = async (host: string) =>
    (await relayed(`origin: https://${host}\r\nx-forwarded-host: ${host}\r\n\r\n`))["x-forwarded-host"];
  expect(await hostFor("hooks.example.com")).toBe("hooks.example.com");
  expect(await hostFor("other.example.com")).toBe("internal:3000");
});

it("drops headers that belong to one connection", async () => {
  const seen = await relayed("trailer: digest\r\nupgrade: h2c\r\n\r\n");
  expect([seen.trailer, seen.upgrade]).toEqual([undefined, undefined]);
});

it("keeps a chunked body a body", async () => {
  expect((await relayed("transfer-encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n")).body).toBe("hi");
});
