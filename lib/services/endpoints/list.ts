import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type Endpoint, type ListEndpointsInput, listEndpointsSchema } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { newestFirst } from "../newest-first";
import { validate } from "../validate";
import { presentEndpoint } from "./present";

export async function listEndpoints(ctx: Context, input: ListEndpointsInput = {}): Promise<Page<Endpoint>> {
  const { db, cipher } = ctx.runtime;
  authorize(ctx, "endpoints.read");
  const { tenant, status, externalId, ...page } = validate(listEndpointsSchema, input);
  const where = { ...visibleTo(ctx.actor), tenant, status, externalId, deletedAt: null };
  const rows = await db.endpoint.findMany({ ...newestFirst(where, page), include: { health: true } });
  return toPage(rows, page.limit, (row) => presentEndpoint(cipher, row));
}
