import type { Endpoint, Prisma, Tx } from "@/lib/db/client";
import { databaseNow } from "@/lib/platform/clock";
import { wakeLanes } from "@/lib/queue/lanes/wake";
import type { Actor } from "@/lib/schemas/actor";
import { recordAudit } from "../audit/record";
import type { EndpointRow } from "./find";

/** The row stays locked until the transaction ends, which puts a tenant's changes in one order. */
export async function raiseTenantVersion(tx: Tx, environment: string, name: string): Promise<number> {
  const { version } = await tx.tenant.upsert({
    where: { environment_name: { environment, name } },
    create: { environment, name, version: 1 },
    update: { version: { increment: 1 } },
  });
  return version;
}

function auditAction(endpoint: Endpoint, changed: string[]): string {
  if (changed.includes("created")) return "endpoint.created";
  if (changed.includes("deleted")) return "endpoint.deleted";
  if (changed.includes("secret")) return "endpoint.secret_rotated";
  return changed.includes("status") ? `endpoint.${endpoint.status}` : "endpoint.updated";
}

/** Keeps how the endpoint is set up from its version on, and who made it so. */
export async function recordRevision(tx: Tx, actor: Actor, endpoint: Endpoint, changed: string[]): Promise<void> {
  const { id, version, tenant, url, eventTypes, disabledReason } = endpoint;
  await tx.endpointRevision.createMany({
    data: {
      endpointId: id,
      version,
      changed,
      actorLabel: actor.label,
      url,
      eventTypes,
      filter: endpoint.filter,
      status: endpoint.deletedAt ? "deleted" : endpoint.status,
      disabledReason,
      // Recovery compares it with the times of events. Prisma's default would be this machine's clock.
      createdAt: new Date(databaseNow()),
    },
  });
  const action = auditAction(endpoint, changed);
  await recordAudit(tx, actor, { action, tenant, targetId: id, endpointId: id, details: { changed, url } });
}

/** The one way an endpoint's row changes. Call `runtime.wake.send()` after the commit. */
export async function reviseEndpoint(
  tx: Tx,
  actor: Actor,
  { id, environment, tenant }: Pick<Endpoint, "id" | "environment" | "tenant">,
  data: Prisma.EndpointUpdateInput,
  changed: string[],
): Promise<EndpointRow> {
  const version = await raiseTenantVersion(tx, environment, tenant);
  const revised = await tx.endpoint.update({
    where: { id },
    data: { ...data, version, updatedAt: new Date(databaseNow()) },
    include: { health: true },
  });
  if (data.status === "enabled") {
    await tx.tenant.updateMany({ where: { environment, name: tenant }, data: { enabledVersion: version } });
  }
  await recordRevision(tx, actor, revised, changed);
  await wakeLanes(tx, [id]);
  return revised;
}
