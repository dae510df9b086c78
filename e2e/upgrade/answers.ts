import assert from "node:assert/strict";
import type { Environment } from "@/lib/schemas/actor";
import type { ApiReply, CallApi } from "../support/api";
import type { Access, Answer } from "./fixture";

type Question = Omit<Answer, "status" | "body">;

const LISTS = ["webhooks", "events", "webhook-deliveries", "event-types", "api-keys", "audit-log"];
/** These are served by the tables that group the history. */
const FILTERED = [
  "events?tenant=acme&type=order.placed",
  "events?reference=order-1001",
  "webhook-deliveries?status=failed",
  "webhook-deliveries?responseStatus=429",
];

export function ask(api: CallApi, keys: Access["keys"], question: Question): Promise<ApiReply> {
  const { environment, method, path, request, idempotencyKey } = question;
  const headers: Record<string, string> = idempotencyKey ? { "idempotency-key": idempotencyKey } : {};
  return api(method, path, request, { key: keys[environment], headers });
}

/** Keeps a release's answers to the calls that must give the same answer after an upgrade. */
export class Transcript {
  readonly answers: Answer[] = [];

  constructor(private readonly keys: Access["keys"]) {}

  /** Posts with an idempotency key. */
  post(api: CallApi, path: string, request?: unknown): Promise<ApiReply["body"]> {
    const idempotencyKey = `fixture-${this.answers.length}`;
    return this.keep(api, { environment: "live", method: "POST", path, request, idempotencyKey });
  }

  async readEverything(api: CallApi, recoveryId: string): Promise<void> {
    const get = (environment: Environment, path: string) =>
      this.keep(api, { environment, method: "GET", path: `/v1/${path}` });
    for (const environment of ["live", "test"] as const) {
      for (const list of LISTS) {
        const { data, nextCursor } = await get(environment, `${list}?limit=100`);
        assert.equal(nextCursor, null, `The ${list} must fit on one page`);
        for (const { id, type } of list === "events" ? data : []) {
          await get(environment, `events/${id}`);
          if (type.startsWith("order.")) await get(environment, `events/${id}/routing`);
        }
      }
    }
    for (const path of [...FILTERED, `recoveries/${recoveryId}`]) await get("live", path);
  }

  private async keep(api: CallApi, question: Question): Promise<ApiReply["body"]> {
    const { status, body, text } = await ask(api, this.keys, question);
    assert.ok(status < 300, `${question.path} got ${status}: ${text}`);
    this.answers.push({ ...question, status, body });
    return body;
  }
}
