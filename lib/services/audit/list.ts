import type { AuditEntry as AuditRow } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Context } from "@/lib/runtime/context";
import type { Actor } from "@/lib/schemas/actor";
import {
  type AuditEntry,
  type ListActivityInput,
  type ListAuditInput,
  listActivitySchema,
  listAuditSchema,
} from "@/lib/schemas/audit";
import { type Page, toPage } from "@/lib/schemas/common";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { newestFirst } from "../newest-first";
import { validate } from "../validate";

const STAFF = { kind: "user", id: "staff", label: "The sender's staff" };

/** A tenant is told neither who the staff are nor what the keys are called. */
function actorFor(reader: Actor, { actorKind: kind, actorId: id, actorLabel: label }: AuditRow): AuditEntry["actor"] {
  if (reader.tenant === null) return { kind, id, label };
  return kind === "user" ? STAFF : { kind, id, label: kind === "key" ? "An API key" : label };
}

function present({ actor: reader }: Context, row: AuditRow): AuditEntry {
  return {
    id: row.id,
    action: row.action,
    actor: actorFor(reader, row),
    tenant: row.tenant,
    targetId: row.targetId,
    webhookId: row.endpointId,
    details: row.details as AuditEntry["details"],
    createdAt: row.createdAt.toISOString(),
  };
}

export async function listAudit(ctx: Context, input: ListAuditInput = {}): Promise<Page<AuditEntry>> {
  authorize(ctx, "admin");
  const { action, tenant, webhookId, ...page } = validate(listAuditSchema, input);
  const where = { ...visibleTo(ctx.actor), action, tenant, endpointId: webhookId };
  const rows = await ctx.runtime.db.auditEntry.findMany(newestFirst(where, page));
  return toPage(rows, page.limit, (row) => present(ctx, row));
}

/** One endpoint's part of the audit log, for anyone who may see the endpoint. */
export async function listEndpointActivity(
  ctx: Context,
  endpointId: string,
  input: ListActivityInput = {},
): Promise<Page<AuditEntry>> {
  authorize(ctx, "endpoints.read");
  const page = validate(listActivitySchema, input);
  await findEndpoint(ctx, endpointId);
  const rows = await ctx.runtime.db.auditEntry.findMany(newestFirst({ endpointId }, page));
  return toPage(rows, page.limit, (row) => present(ctx, row));
}
