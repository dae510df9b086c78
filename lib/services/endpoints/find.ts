import type { Prisma, Tx } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import { couldBeId } from "@/lib/schemas/common";
import { Refusal } from "@/lib/schemas/errors";

export type EndpointRow = Prisma.EndpointGetPayload<{ include: { health: true } }>;

/** An endpoint that exists and that the caller may see. It checks no permission. */
export async function findEndpoint(ctx: Context, id: string, db: Tx = ctx.runtime.db): Promise<EndpointRow> {
  const endpoint =
    couldBeId(id) &&
    (await db.endpoint.findFirst({
      where: { id, deletedAt: null, ...visibleTo(ctx.actor) },
      include: { health: true },
    }));
  if (!endpoint) throw new Refusal("webhook_not_found", "No endpoint has this id. Check the id and the environment.");
  return endpoint;
}

/** The lock that every change to an endpoint takes first. */
export async function lockTenant(
  tx: Tx,
  { environment, tenant }: Pick<EndpointRow, "environment" | "tenant">,
): Promise<void> {
  await tx.$executeRaw`SELECT FROM tenant WHERE environment = ${environment} AND name = ${tenant} FOR NO KEY UPDATE`;
}

/** Reads the endpoint again under its tenant's lock, so that no change is lost. */
export async function lockEndpoint(ctx: Context, tx: Tx, endpoint: EndpointRow): Promise<EndpointRow> {
  await lockTenant(tx, endpoint);
  return findEndpoint(ctx, endpoint.id, tx);
}
