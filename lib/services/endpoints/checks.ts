import type { Tx } from "@/lib/db/client";
import type { StoredEndpoint } from "@/lib/db/endpoint-row";
import type { Context } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";

/** In characters. Every process that publishes for a tenant holds all of its filters, compiled. */
const MAX_TENANT_FILTERS = 1024 * 1024;

export interface SavedUrl {
  url: string;
  allowHttp: boolean;
  setByTenant: boolean;
}

/** It looks the name up, so call it outside any transaction. */
export async function checkDestination({ runtime, actor }: Context, destination: SavedUrl): Promise<void> {
  const reason = await runtime.sender.checkDestination({ ...destination, environment: actor.environment });
  if (reason) throw new Refusal("destination_blocked", reason);
}

/** Call it with the tenant's row locked. */
export async function checkExternalIdIsFree(
  tx: Tx,
  { externalId, tenant, environment }: Pick<StoredEndpoint, "externalId" | "tenant" | "environment">,
): Promise<void> {
  if (externalId === null) return;
  const holder = await tx.endpoint.findFirst({ where: { externalId, tenant, environment }, select: { id: true } });
  if (holder) {
    throw new Refusal(
      "external_id_taken",
      `externalId is in use by ${holder.id}. Change that endpoint, or use another.`,
    );
  }
}

/**
 * Refuses a tenant's change that leaves it with too much filter text. One that adds none passes, since staff may have
 * gone past the limit. Call it after the change, with the tenant's row locked.
 */
export async function checkFilterTotal(
  { actor }: Context,
  tx: Tx,
  { environment, tenant, filter }: StoredEndpoint,
  filterBefore: string | null = null,
): Promise<void> {
  if (actor.tenant === null || (filter?.length ?? 0) <= (filterBefore?.length ?? 0)) return;
  const [{ total }] = await tx.$queryRaw<[{ total: number }]>`
    SELECT sum(length(filter::text))::float8 AS total FROM endpoint
    WHERE environment = ${environment} AND tenant = ${tenant} AND state <> 'deleted'`;
  if (total <= MAX_TENANT_FILTERS) return;
  const [reached, limit] = [total, MAX_TENANT_FILTERS].map((length) => length.toLocaleString("en-US"));
  throw new Refusal(
    "invalid_request",
    `filter would bring the filters of all your endpoints to ${reached} characters, and the limit is ${limit}. Shorten or remove some.`,
  );
}
