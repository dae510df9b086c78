import type { Prisma, Tx } from "@/lib/db/client";
import { newId } from "@/lib/platform/ids";
import type { Actor } from "@/lib/schemas/actor";

interface AuditRecord {
  /** A noun and what was done to it, such as `delivery.replayed`. */
  action: string;
  tenant?: string | null;
  targetId?: string | null;
  endpointId?: string | null;
  /** Stored in clear, so never a secret or a payload. */
  details?: Prisma.InputJsonObject;
}

export async function recordAudit(tx: Tx, actor: Actor, { details = {}, ...record }: AuditRecord): Promise<void> {
  await tx.auditEntry.createMany({
    data: {
      id: newId("aud"),
      environment: actor.environment,
      actorKind: actor.kind,
      actorId: actor.id,
      actorLabel: actor.label,
      details,
      ...record,
    },
  });
}

/** Adds to an entry what was not yet known when its action began. */
export async function completeAudit(
  tx: Tx,
  entry: { action: string; endpointId: string; targetId: string },
  more: Prisma.InputJsonObject,
): Promise<void> {
  const found = await tx.auditEntry.findFirst({ where: entry, orderBy: { id: "desc" } });
  if (found)
    await tx.auditEntry.updateMany({
      where: { id: found.id },
      data: { details: Object.assign({}, found.details, more) },
    });
}
