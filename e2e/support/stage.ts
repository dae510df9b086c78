import { expect } from "vitest";
import type { Scope } from "@/lib/schemas/actor";
import type { Delivery } from "@/lib/schemas/delivery";
import type { Endpoint } from "@/lib/schemas/endpoint";
import type { PublishedEvent } from "@/lib/schemas/event";
import type { ApiReply } from "./api";
import { bodyOf, changeEndpoint, NO_RETRIES, publishOne } from "./calls";
import type { Instance, InstanceOptions } from "./instance";
import type { ReceivedRequest, ReceiverHandler } from "./receiver";
import { instanceForTest, subscribe } from "./sending";

/** An endpoint with a receiver of its own, whose answer a test can change. */
export interface Customer {
  id: string;
  answer: number | ReceiverHandler;
  requests: ReceivedRequest[];
  /** The ids of the events that it was sent, in order. */
  received(): string[];
  change(fields: Partial<Endpoint>): Promise<void>;
}

export interface Stage extends Instance {
  /** Gets one attempt for each delivery, unless the fields give it a retry policy. */
  customer(answer: Customer["answer"], fields?: Partial<Endpoint>): Promise<Customer>;
  publish(fields?: object): Promise<PublishedEvent>;
  deliveries(query?: string): Promise<Delivery[]>;
  /** The one delivery that matches. */
  delivery(query?: string): Promise<Delivery>;
  key(fields: { scopes?: Scope[]; tenant?: string; environment?: string }): Promise<string>;
  audited(action: string): Promise<number>;
}

export function refusal({ status, body }: ApiReply): string {
  return `${status} ${body?.error?.code}`;
}

/** An instance that closes with the test, and shorthand for giving it a history through the API. */
export async function startStage(options?: InstanceOptions): Promise<Stage> {
  const instance = await instanceForTest(options);
  const { api } = instance;
  const deliveries = async (query = "") =>
    (await bodyOf(200, api("GET", `/v1/webhook-deliveries?limit=100&${query}`))).data;

  return {
    ...instance,
    async customer(answer, fields) {
      const { id, requests } = await subscribe(
        api,
        (...exchange) => (typeof customer.answer === "number" ? customer.answer : customer.answer(...exchange)),
        { ...NO_RETRIES, ...fields },
      );
      const customer: Customer = {
        id,
        answer,
        requests,
        received: () => requests.map(({ headers }) => String(headers["webhook-id"])),
        change: (changes) => changeEndpoint(api, id, changes),
      };
      return customer;
    },
    publish: (fields) => publishOne(api, { type: "invoice.paid", data: { total: 12 }, ...fields }),
    deliveries,
    async delivery(query) {
      const found = await deliveries(query);
      expect(found).toHaveLength(1);
      return found[0];
    },
    key: async (fields) => (await bodyOf(201, api("POST", "/v1/api-keys", { name: "test", ...fields }))).key,
    audited: (action) => instance.runtime.db.auditEntry.count({ where: { action } }),
  };
}
