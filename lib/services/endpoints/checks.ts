import type { Endpoint, Tx } from "@/lib/db/client";
import { Refusal } from "@/lib/schemas/errors";
import type { Context } from "../context";

export interface Destination {
  url: string;
  allowHttp: boolean;
  setByTenant: boolean;
}

/** It looks the name up, so call it outside any transaction. */
export async function checkDestination({ runtime, actor }: Context, destination: Destination): Promise<void> {
  const reason = await runtime.sender.checkDestination({ ...destination, environment: actor.environment });
  if (reason) throw new Refusal("destination_blocked", reason);
}

/** Call it with the tenant's row locked. */
export async function checkExternalIdIsFree(
  tx: Tx,
  { externalId, tenant, environment }: Pick<Endpoint, "externalId" | "tenant" | "environment">,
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
