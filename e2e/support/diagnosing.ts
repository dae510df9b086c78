import { expect } from "vitest";
import { type Diagnosis, diagnosisSchema } from "@/lib/schemas/diagnosis";
import type { Instance } from "./instance";

/** Publishes an event of each type, dispatches what is due, and returns the events' ids. */
export async function fire(instance: Instance, types: string[], fields: object = {}): Promise<string[]> {
  const events = types.map((type) => ({ type, data: { total: 5 }, ...fields }));
  const { status, body } = await instance.api("POST", "/v1/events/batch", { events });
  expect(status).toBe(202);
  await instance.dispatch();
  return body.data.map((event: { id: string }) => event.id);
}

export async function diagnosis(instance: Instance, id: string, query = "", key?: string): Promise<Diagnosis> {
  const { status, body } = await instance.api("GET", `/v1/webhooks/${id}/diagnosis${query}`, undefined, { key });
  expect(status, JSON.stringify(body)).toBe(200);
  return diagnosisSchema.parse(body);
}

export async function change(instance: Instance, id: string, fields: object): Promise<void> {
  const { status, text } = await instance.api("PATCH", `/v1/webhooks/${id}`, fields);
  expect(status, text).toBe(200);
}
