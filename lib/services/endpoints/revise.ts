import type { Prisma, Tx } from "@/lib/db/client";
import { decodeEndpoint, type StateColumn, type StoredEndpoint, stateColumns } from "@/lib/db/endpoint-row";
import { databaseNow } from "@/lib/platform/clock";
import { type QueueTx, wakeLanes } from "@/lib/queue/transaction";
import type { Actor } from "@/lib/schemas/actor";
import type { SettingName } from "@/lib/schemas/endpoint";
import { type EndpointState, PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import { recordAudit } from "../audit/record";

/** What a revision says has changed. */
type RevisionSubject = SettingName | "secret" | "created" | "deleted";

/** The row stays locked until the transaction ends, which puts a tenant's changes in one order. */
export async function raiseTenantVersion(tx: Tx, environment: string, name: string): Promise<number> {
  const { version } = await tx.tenant.upsert({
    where: { environment_name: { environment, name } },
    create: { environment, name, version: 1 },
    update: { version: { increment: 1 } },
  });
  return version;
}

function auditAction(endpoint: StoredEndpoint, changed: RevisionSubject[]): string {
  if (changed.includes("created")) return "endpoint.created";
  if (changed.includes("deleted")) return "endpoint.deleted";
  if (changed.includes("secret")) return "endpoint.secret_rotated";
  return changed.includes("status") ? `endpoint.${PUBLIC_STATUS[endpoint.state].status}` : "endpoint.updated";
}

/** Keeps how the endpoint is set up from its version on, and who made it so. */
export async function recordRevision(
  tx: Tx,
  actor: Actor,
  endpoint: StoredEndpoint,
  changed: RevisionSubject[],
): Promise<void> {
  const { id, version, tenant, url, eventTypes } = endpoint;
  await tx.endpointRevision.createMany({
    data: {
      endpointId: id,
      version,
      changed,
      actorLabel: actor.label,
      url,
      eventTypes,
      filter: endpoint.filter,
      ...PUBLIC_STATUS[endpoint.state],
      // Recovery compares it with the times of events. Prisma's default would be this machine's clock.
      createdAt: new Date(databaseNow()),
    },
  });
  const action = auditAction(endpoint, changed);
  await recordAudit(tx, actor, { action, tenant, targetId: id, endpointId: id, details: { changed, url } });
}

export type EndpointChange = Omit<Prisma.EndpointUpdateInput, StateColumn | "state"> & { state?: EndpointState };

/** The one way an endpoint's row changes. */
export async function reviseEndpoint(
  tx: QueueTx,
  actor: Actor,
  { id, environment, tenant }: Pick<StoredEndpoint, "id" | "environment" | "tenant">,
  { state, ...data }: EndpointChange,
  changed: RevisionSubject[],
): Promise<StoredEndpoint> {
  const version = await raiseTenantVersion(tx, environment, tenant);
  const row = await tx.endpoint.update({
    where: { id },
    data: { ...data, ...(state && stateColumns(state)), version, updatedAt: new Date(databaseNow()) },
    include: { health: true },
  });
  const revised = decodeEndpoint(row);
  if (state === "enabled") {
    await tx.tenant.updateMany({ where: { environment, name: tenant }, data: { enabledVersion: version } });
  }
  await recordRevision(tx, actor, revised, changed);
  await wakeLanes(tx, [id]);
  return revised;
}
