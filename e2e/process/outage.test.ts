import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect } from "vitest";
import type { ApiReply } from "../support/api";
import { startOwnPostgres } from "../support/own-postgres";
import { type Server, startHookwell } from "../support/process";
import { eventually } from "../support/sending";
import { type Fleet, test } from "./fleet";

/** Twice the time that Hookwell gives a silent database, and far less than the pool's own limit of 30 s. */
const PROMPT_MS = 12_000;

/** A server on the given database with one endpoint, and four clients that publish until `finish`. */
async function serverUnderLoad(fleet: Fleet, databaseUrl: string) {
  const server = await startHookwell({ env: { ...fleet.env, DATABASE_URL: databaseUrl } });
  fleet.defer(() => server.stop("SIGKILL"));
  const receiver = await fleet.subscribe(undefined, {}, server.api);
  const replies: (ApiReply & { tookMs: number })[] = [];
  let publishing = true;
  async function client(): Promise<void> {
    while (publishing) {
      const began = Date.now();
      // A new type each time, so that the outage also meets the statements that register one.
      const reply = await server.api("POST", "/v1/events", { type: `load.${replies.length}`, data: {} });
      replies.push({ ...reply, tookMs: Date.now() - began });
      await sleep(20);
    }
  }
  const clients = Promise.all(Array.from({ length: 4 }, client));
  const stop = async (): Promise<void> => {
    publishing = false;
    await clients;
  };
  fleet.defer(stop);
  const withStatus = (status: number) => replies.filter((reply) => reply.status === status);

  return {
    server,
    async sees(status: number, count: number): Promise<void> {
      const goal = withStatus(status).length + count;
      await eventually(() => expect(withStatus(status).length).toBeGreaterThanOrEqual(goal));
    },
    /** Every refusal was a prompt 503 that says when to come back, and every accepted event arrived once. */
    async finish(): Promise<void> {
      await stop();
      const refusals = replies.filter(({ status }) => status !== 202);
      expect(refusals.length).toBeGreaterThan(0);
      for (const { status, headers, body, tookMs } of refusals) {
        expect({ status, ...body.error }).toMatchObject({ status: 503, code: "service_unavailable", retryable: true });
        expect(headers.get("retry-after")).toMatch(/^[1-9]\d*$/);
        expect(tookMs).toBeLessThan(PROMPT_MS);
      }
      const arrived = () => receiver.requests.map(({ headers }) => headers["webhook-id"]);
      await eventually(() =>
        expect(arrived()).toEqual(expect.arrayContaining(withStatus(202).map(({ body }) => body.id))),
      );
      expect(await server.stop()).toBe(0);
      expect(new Set(arrived()).size).toBe(arrived().length);
    },
  };
}

const health = async (server: Server): Promise<number> => (await server.api("GET", "/api/health")).status;

describe.concurrent("under load, publishing gets 503 and then everything resumes by itself", {
  timeout: 150_000,
}, () => {
  test("when PostgreSQL is restarted, and when it crashes", async ({ fleet }) => {
    const postgres = await startOwnPostgres();
    fleet.defer(postgres.close);
    const load = await serverUnderLoad(fleet, postgres.url);
    await load.sees(202, 40);
    for (const mode of ["fast", "immediate"] as const) {
      await Promise.all([load.sees(503, 1), postgres.restart(mode)]);
      await load.sees(202, 40);
    }
    await load.finish();
  });

  test("when the database goes silent and its old connections never answer again", async ({ fleet }) => {
    const link = await fleet.link();
    const load = await serverUnderLoad(fleet, link.url);
    await load.sees(202, 40);
    link.silence();
    await load.sees(503, 4);
    expect(await health(load.server)).toBe(503);
    link.mend();
    await load.sees(202, 40);
    await eventually(async () => expect(await health(load.server)).toBe(200));
    await load.finish();
  });
});
