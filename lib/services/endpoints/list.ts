import { readEndpoints } from "@/lib/db/endpoint-row";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type Endpoint, type ListEndpointsInput, listEndpointsSchema } from "@/lib/schemas/endpoint";
import type { LiveState } from "@/lib/schemas/endpoint-state";
import { authorize } from "../access";
import { newestFirst } from "../newest-first";
import { validate } from "../validate";
import { presentEndpoint } from "./present";

const STATES: Record<Endpoint["status"] | "any", LiveState[]> = {
  enabled: ["enabled"],
  disabled: ["paused", "auto_disabled"],
  any: ["enabled", "paused", "auto_disabled"],
};

export async function listEndpoints(ctx: Context, input: ListEndpointsInput = {}): Promise<Page<Endpoint>> {
  const { db, cipher } = ctx.runtime;
  authorize(ctx, "endpoints.read");
  const { tenant, status, externalId, ...page } = validate(listEndpointsSchema, input);
  const where = { ...visibleTo(ctx.actor), tenant, externalId, state: { in: STATES[status ?? "any"] } };
  const rows = await readEndpoints(db, newestFirst(where, page));
  return toPage(rows, page.limit, (row) => presentEndpoint(cipher, row));
}
