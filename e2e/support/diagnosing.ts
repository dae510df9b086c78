import { type Diagnosis, diagnosisSchema } from "@/lib/schemas/diagnosis";
import { bodyOf, changeEndpoint, publishAll } from "./calls";
import type { Instance } from "./instance";

/** Publishes an event of each type, dispatches what is due, and returns the events' ids. */
export async function fire(instance: Instance, types: string[], fields: object = {}): Promise<string[]> {
  const events = types.map((type) => ({ type, data: { total: 5 }, ...fields }));
  const published = await publishAll(instance.api, events);
  await instance.dispatch();
  return published.map(({ id }) => id);
}

export async function diagnosis(instance: Instance, id: string, query = "", key?: string): Promise<Diagnosis> {
  const reply = instance.api("GET", `/v1/webhooks/${id}/diagnosis${query}`, undefined, { key });
  return diagnosisSchema.parse(await bodyOf(200, reply));
}

export function change({ api }: Instance, id: string, fields: object): Promise<void> {
  return changeEndpoint(api, id, fields);
}
