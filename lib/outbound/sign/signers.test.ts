import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { forThisTest } from "@/e2e/support/for-test";
import { type ReceivedRequest, startReceiver } from "@/e2e/support/receiver";
import { runReproduction, SECRET, senderForTest, testMessage, testSender, testSpec } from "@/e2e/support/sender";
import type { TargetSpec } from "@/lib/outbound/sender";
import type { SIGNERS } from "./table";

interface SchemeCase {
  /** What makes an endpoint use the scheme. */
  settings: Partial<TargetSpec>;
  /** Throws or rejects unless the request is signed with this secret. Use the library that receivers use. */
  verify(request: ReceivedRequest, secret: string): unknown;
  /** Which secrets sign during a rotation. A scheme with room for one signature keeps to the oldest. */
  signsWith: "all" | "oldest";
}

/** An entry of the table that has no case here does not compile. */
const CASES: Record<keyof typeof SIGNERS, SchemeCase> = {
  standardWebhooks: {
    settings: {},
    verify: ({ body, headers }, secret) => new Webhook(secret).verify(body, headers),
    signsWith: "all",
  },
};

const secretOf = (text: string) => `whsec_${Buffer.from(text).toString("base64")}`;
const OLDER = secretOf("one that came before, of other length");
const OLDEST = secretOf("first of all: 24 bytes \0");
const AWKWARD_BODY = Buffer.from('{ "note": "\'; $(echo no) `echo no` é 😀 \\\\ %s",\n"n": 1.50 }');

/** Newest first. `SECRET` is the present one, and the others sign until the given times. */
function rotated(olderUntil: number, oldestUntil: number): TargetSpec["secrets"] {
  return [
    { value: SECRET, createdAt: 3, expiresAt: null },
    { value: OLDER, createdAt: 2, expiresAt: olderUntil },
    { value: OLDEST, createdAt: 1, expiresAt: oldestUntil },
    { value: null, createdAt: 0, expiresAt: 1 },
  ];
}

describe.each(Object.entries(CASES))("%s", (_, { settings, verify, signsWith }) => {
  const later = Date.now() + 3_600_000;
  const past = Date.now() - 1;

  /** Those of the three secrets with which a receiver would accept the request. */
  async function acceptedWith(request: ReceivedRequest = expect.unreachable()): Promise<string[]> {
    const secrets = [SECRET, OLDER, OLDEST];
    const results = await Promise.allSettled(secrets.map(async (secret) => verify(request, secret)));
    return secrets.filter((_secret, index) => results[index]?.status === "fulfilled");
  }

  test("is verified with the endpoint's secret, and with no other secret or body", async () => {
    const { url, requests } = await forThisTest(startReceiver());
    await testSender()(url, settings, { body: AWKWARD_BODY });
    const request = requests[0] ?? expect.unreachable();
    expect(request.body).toEqual(AWKWARD_BODY);
    expect(await acceptedWith(request)).toEqual([SECRET]);
    expect(await acceptedWith({ ...request, body: Buffer.from("{}") })).toEqual([]);
  });

  test.each([
    ["two overlaps", rotated(later, later), [SECRET, OLDER, OLDEST]],
    ["one overlap left", rotated(later, past), [SECRET, OLDER]],
    ["no overlap left", rotated(past, past), [SECRET]],
  ])("follows a rotation with %s", async (_name, secrets, signing) => {
    const { url, requests } = await forThisTest(startReceiver());
    await testSender()(url, { ...settings, secrets });
    expect(await acceptedWith(requests[0])).toEqual(signsWith === "all" ? signing : signing.slice(-1));
  });

  test("stops using a secret whose overlap ends after the target was prepared", async () => {
    const { url, requests } = await forThisTest(startReceiver());
    const sender = senderForTest();
    const endsAt = Date.now() + 200;
    const target = sender.prepare(testSpec(url, { ...settings, secrets: rotated(endsAt, endsAt) }));
    await expect.poll(() => Date.now()).toBeGreaterThan(endsAt);
    await sender.send(target, testMessage());
    expect(await acceptedWith(requests[0])).toEqual([SECRET]);
  });

  test("is reproduced by a script that holds no secret", async () => {
    const { url, requests } = await forThisTest(startReceiver());
    const spec = testSpec(url, { ...settings, secrets: rotated(later, later) });
    const script = senderForTest().reproduce(spec, testMessage({ body: AWKWARD_BODY }));
    for (const secret of [SECRET, OLDER, OLDEST]) expect(script).not.toContain(secret.slice(8, 24));
    await runReproduction(script);
    expect(requests[0]?.body).toEqual(AWKWARD_BODY);
    expect(await acceptedWith(requests[0])).toEqual([SECRET]);
  });

  test("leaves no secret or signature in the outcome when the receiver echoes them", async () => {
    let echoed: string[] = [];
    const { url } = await forThisTest(
      startReceiver(({ headers }, response) => {
        const text = [SECRET, OLDER, OLDEST, ...Object.values(headers)].join(" ");
        // Shortened and unlabelled, or the redaction would know them by their shape without the signer's help.
        echoed = (text.match(/[A-Za-z\d+/]{24,}/g) ?? []).map((value) => value.slice(0, 20));
        response.writeHead(400).end(echoed.join(" "));
      }),
    );
    const outcome = await testSender()(url, { ...settings, secrets: rotated(later, later) });
    expect(echoed.length).toBeGreaterThan(3);
    expect(outcome.preview).toBe(echoed.map(() => "[redacted]").join(" "));
    for (const value of echoed) expect(JSON.stringify(outcome)).not.toContain(value);
  });
});
