import type { z } from "zod";
import { idIn } from "@/lib/domain/search-text";
import type { Context } from "@/lib/runtime/context";
import { type SearchHit, searchQuerySchema } from "@/lib/schemas/insights";
import { authorize } from "@/lib/services/access";
import { validate } from "@/lib/services/validate";
import { type EndpointHit, endpointsMentioning, endpointWithId } from "./endpoints";
import { deliveryWithId, eventsWhere, tenantNamed } from "./records";

const hitsOf = (endpoints: EndpointHit[]) => endpoints.map(({ hit }) => hit);

async function byId(ctx: Context, id: string): Promise<SearchHit[]> {
  if (id.startsWith("evt_")) return eventsWhere(ctx, { id });
  if (id.startsWith("del_")) return deliveryWithId(ctx, id);
  const recovery = id.startsWith("rec_") ? await ctx.runtime.db.operation.findUnique({ where: { id } }) : null;
  return hitsOf(await endpointWithId(ctx, recovery?.endpointId ?? id));
}

async function searchEnvironment(ctx: Context, text: string): Promise<SearchHit[]> {
  const id = idIn(text);
  const identified = id ? await byId(ctx, id) : [];
  if (identified.length > 0) return identified;

  const [endpoints, tenants, events] = await Promise.all([
    endpointsMentioning(ctx, text),
    tenantNamed(ctx, text),
    eventsWhere(ctx, { reference: text }),
  ]);
  // Someone who names a tenant with a single endpoint is asking about that endpoint.
  const owned = endpoints.filter(({ tenant }) => tenant === text);
  const first = endpoints.filter((found) => found.exact || (owned.length === 1 && found === owned[0]));
  const rest = endpoints.filter((found) => !first.includes(found));
  return [...hitsOf(first), ...tenants, ...events, ...hitsOf(rest)];
}

/** Finds whatever was pasted, the likeliest first. A user who finds nothing is shown the other environment's hits. */
export async function search(ctx: Context, input: z.input<typeof searchQuerySchema>): Promise<SearchHit[]> {
  for (const permission of ["endpoints.read", "events.read", "deliveries.read"] as const) authorize(ctx, permission);
  const { text } = validate(searchQuerySchema, input);
  if (text === "") return [];
  const hits = await searchEnvironment(ctx, text);
  if (hits.length > 0 || ctx.actor.kind !== "user") return hits;
  const environment = ctx.actor.environment === "live" ? "test" : "live";
  return searchEnvironment({ ...ctx, actor: { ...ctx.actor, environment } }, text);
}
