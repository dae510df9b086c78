import type { Tx } from "@/lib/db/client";
import { isLive, type LiveEndpoint, readEndpoints, type StoredEndpoint } from "@/lib/db/endpoint-row";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";

/** An endpoint that exists and that the caller may see. It checks no permission. */
export async function findEndpoint(ctx: Context, id: string, db: Tx = ctx.runtime.db): Promise<LiveEndpoint> {
  const [endpoint] = couldBeId(id) ? await readEndpoints(db, { where: { id, ...visibleTo(ctx.actor) } }) : [];
  if (endpoint && isLive(endpoint)) return endpoint;
  throw new Refusal("webhook_not_found", "No endpoint has this id. Check the id and the environment.");
}

/** The lock that every change to an endpoint takes first. */
export async function lockTenant(
  tx: Tx,
  { environment, tenant }: Pick<LiveEndpoint, "environment" | "tenant">,
): Promise<void> {
  await tx.$executeRaw`SELECT FROM tenant WHERE environment = ${environment} AND name = ${tenant} FOR NO KEY UPDATE`;
}

/** Reads the endpoint again under its tenant's lock, so that no change is lost. */
export async function lockEndpoint(ctx: Context, tx: Tx, endpoint: LiveEndpoint): Promise<LiveEndpoint> {
  await lockTenant(tx, endpoint);
  return findEndpoint(ctx, endpoint.id, tx);
}

/** Keeps the endpoint as it is until the commit, so that no delivery slips in behind a disable or a delete. */
export async function pinEndpoint(tx: Tx, id: string): Promise<StoredEndpoint | undefined> {
  await tx.$executeRaw`SELECT FROM endpoint WHERE id = ${id} FOR SHARE`;
  return (await readEndpoints(tx, { where: { id } }))[0];
}
