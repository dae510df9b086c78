import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext } from "node:tls";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { certify } from "@/e2e/support/certificates";
import { forThisTest } from "@/e2e/support/for-test";
import { startReceiver } from "@/e2e/support/receiver";
import { runReproduction, SECRET, senderForTest, testMessage, testSender, testSpec } from "@/e2e/support/sender";
import type { Authenticator } from "./authenticate/authenticator";
import { AUTHENTICATORS } from "./authenticate/table";
import type { Connector } from "./connect/connector";
import { CONNECTORS } from "./connect/table";
import type { Signer } from "./sign/signer";
import { SIGNERS } from "./sign/table";
import type { Failure } from "./stage";

const FAILURE: Failure = { code: "OF_THE_STAGE", cause: "sender_error", error: "The stage gave up" };
const FAILED = { statusCode: null, cause: FAILURE.cause, error: FAILURE.error, facts: { errorCode: FAILURE.code } };
const TOKEN = { headers: ["authorization", "Bearer open sesame"], sensitive: ["open sesame"] };

/** Puts entries at the top of a table until the test ends. */
function addTo(table: Record<string, unknown>, entries: Record<string, unknown>): void {
  const before = { ...table };
  const replace = (contents: Record<string, unknown>) => {
    for (const name of Object.keys(table)) delete table[name];
    Object.assign(table, contents);
  };
  replace({ ...entries, ...before });
  onTestFinished(() => replace(before));
}

const useAuthenticator = (authenticator: Authenticator) => addTo(AUTHENTICATORS, { test: () => authenticator });
const useConnector = (connector: Connector) => addTo(CONNECTORS, { test: () => connector });

test("with credentials at hand, the body itself reaches the connection before `send` returns", async () => {
  const receiver = await forThisTest(startReceiver());
  const sender = senderForTest();
  const target = sender.prepare(testSpec(`http://u:p@127.0.0.1:${receiver.port}`));
  const adopt = vi.spyOn(target.link.resources.connections, "adopt");
  const message = testMessage();
  await sender.send(target, message);
  const dispatch = vi.spyOn(adopt.mock.results[0]?.value.client, "dispatch");
  const outcome = sender.send(target, message);
  expect(dispatch).toHaveBeenCalledWith(
    expect.objectContaining({ body: expect.toSatisfy((body) => body === message.event.data) }),
    expect.anything(),
  );
  expect((await outcome).statusCode).toBe(200);
});

describe("an authenticator that has to wait", () => {
  test("takes the place of the URL's credentials, and its token is not stored", async () => {
    useAuthenticator({ credentials: async () => TOKEN });
    const { port, requests } = await forThisTest(
      startReceiver((_, response) => void response.writeHead(302, { location: "/open%20sesame" }).end("open sesame")),
    );
    const outcome = await testSender()(`http://u:p@127.0.0.1:${port}`);
    expect(requests[0]?.headers.authorization).toBe("Bearer open sesame");
    expect(outcome).toMatchObject({ preview: "[redacted]", facts: { redirectTo: `http://127.0.0.1:${port}/****` } });
  });

  test.each<[string, Authenticator["credentials"], object]>([
    ["fails", async () => FAILURE, FAILED],
    ["never answers", () => new Promise(() => {}), { facts: { errorCode: "DEADLINE_CREDENTIALS" } }],
  ])("and %s ends the attempt with nothing sent", async (_, credentials, outcome) => {
    useAuthenticator({ credentials });
    const { url, sockets } = await forThisTest(startReceiver());
    expect(await testSender()(url, { timeoutSeconds: 0.2 })).toMatchObject(outcome);
    expect(sockets.size).toBe(0);
  });

  test("spends the attempt's time", async () => {
    useAuthenticator({ credentials: () => sleep(1_500, TOKEN) });
    const { url } = await forThisTest(startReceiver(() => sleep(2_000, 200)));
    const outcome = await testSender()(url, { timeoutSeconds: 3 });
    expect(outcome.cause).toBe("timeout");
    expect(outcome.durationMs).toBeGreaterThan(2_900);
  });

  test("hears of a 401, and of no other status", async () => {
    const refused = vi.fn();
    useAuthenticator({ credentials: async () => TOKEN, refused });
    const { url } = await forThisTest(startReceiver(({ path }) => Number(path.slice(1))));
    for (const status of [200, 401, 403]) await testSender()(`${url}/${status}`);
    expect(refused.mock.calls).toEqual([[TOKEN]]);
  });
});

describe("a connector", () => {
  test.each<[string, Connector["openSocket"]]>([
    ["fails", async () => FAILURE],
    [
      "runs out of time",
      (dial) => {
        dial.failureOnTimeout = FAILURE;
        return new Promise(() => {});
      },
    ],
  ])("that %s gives its own failure, and nothing goes direct", async (_, openSocket) => {
    useConnector({ key: "", openSocket });
    const { url, sockets } = await forThisTest(startReceiver());
    expect(await testSender()(url, { timeoutSeconds: 0.2 })).toMatchObject(FAILED);
    expect(sockets.size).toBe(0);
  });

  test("shares connections only where its key is the same", async () => {
    const connector = { key: "" };
    useConnector(connector);
    const { url, sockets } = await forThisTest(startReceiver());
    const send = testSender();
    for (connector.key of ["a", "b", "a"]) await send(url);
    expect(sockets.size).toBe(2);
  });

  test("that opens the socket combines with one that sets up TLS", async () => {
    const root = await certify("Test Root", { authority: true });
    const receiver = await forThisTest(startReceiver(undefined, await certify("hooks.test", { issuer: root })));
    const opening: Connector = { key: "", openSocket: (dial) => dial.connect(dial.remote, ["127.0.0.1"]) };
    const trusting: Connector = { key: "", secureContext: createSecureContext({ ca: root.cert }) };
    addTo(CONNECTORS, { trusting: () => trusting, opening: () => opening });
    expect((await testSender()(`https://hooks.test:${receiver.port}`)).statusCode).toBe(200);
  });
});

test("a reproduction has each stage's part, and signers do not overwrite each other", async () => {
  const signer: Signer = {
    sensitive: [],
    sign: () => ({ headers: [], sensitive: [] }),
    reproduce: (variable) => ({ lines: [`${variable}=$ID`], curlArguments: `-H "x-signed: $${variable}"` }),
  };
  addTo(SIGNERS, { test: () => [signer] });
  useAuthenticator({
    credentials: () => TOKEN,
    reproduce: () => ({ lines: ["TOKEN=t"], curlArguments: '-H "x-token: $TOKEN"' }),
  });
  useConnector({ key: "", reproduce: () => ({ lines: [], curlArguments: "-H 'x-via: connector'" }) });
  const { url, requests } = await forThisTest(startReceiver());
  await runReproduction(senderForTest().reproduce(testSpec(url), testMessage()));
  const { body, headers } = requests[0] ?? expect.unreachable();
  expect(headers).toMatchObject({ "x-signed": "evt_1", "x-token": "t", "x-via": "connector" });
  expect(new Webhook(SECRET).verify(body, headers)).toEqual({ total: "12,50 €" });
});
