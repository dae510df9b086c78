import { isDeepStrictEqual } from "node:util";
import { decodeEndpoint } from "@/lib/db/endpoint-row";
import { defaultAutoDisableAfter } from "@/lib/domain/retry";
import { unmaskHeaders, unmaskUrl } from "@/lib/domain/secrets/masking";
import { enteredByTenantAfter } from "@/lib/domain/secrets/tenant-values";
import { idTime, newId } from "@/lib/platform/ids";
import { createLane } from "@/lib/queue/lanes/create";
import type { Context } from "@/lib/runtime/context";
import {
  type CreatedEndpoint,
  type CreateEndpointInput,
  createEndpointSchema,
  ENDPOINT_DEFAULTS,
} from "@/lib/schemas/endpoint";
import { PUBLIC_STATUS, STATE_ASKED_BY } from "@/lib/schemas/endpoint-state";
import { authorize, writableTenant } from "../access";
import { idempotent } from "../idempotency";
import { validate } from "../validate";
import { checkDestination, checkExternalIdIsFree, checkFilterTotal } from "./checks";
import { type Columns, filterColumn, sealHeaders, urlColumns } from "./columns";
import { presentEndpoint } from "./present";
import { raiseTenantVersion, recordRevision } from "./revise";
import { generateSecret, secretsColumn } from "./secrets";

/** The digests that are stored with idempotency keys cover these, defaults included. Never add to them. */
// biome-ignore format: a list of names
const ALWAYS_COMPARED = new Set([
  "allowHttp", "externalId", "description", "eventTypes", "filter", "headers", "payloadFormat", "retryPolicy",
  "timeoutSeconds", "maxConcurrency", "rateLimitPerSecond", "ordered", "status",
]);

/** Any other setting counts only when it is not the default, so that a repeat still matches after an upgrade adds one. */
function comparedFields(given: CreateEndpointInput): object {
  const defaults: Record<string, unknown> = ENDPOINT_DEFAULTS;
  return Object.fromEntries(
    Object.entries(given).filter(
      ([name, value]) => ALWAYS_COMPARED.has(name) || !isDeepStrictEqual(value, defaults[name]),
    ),
  );
}

export async function createEndpoint(
  ctx: Context,
  input: CreateEndpointInput,
  idempotencyKey?: string,
): Promise<CreatedEndpoint> {
  const { actor } = ctx;
  const { cipher } = ctx.runtime;
  const { environment } = actor;
  authorize(ctx, "endpoints.edit");
  const given = validate(createEndpointSchema, input);
  const { secret = generateSecret(), headers: givenHeaders, filter, autoDisableAfter, status, ...plain } = given;
  const tenant = writableTenant(actor, given.tenant);
  const url = unmaskUrl(given.url);
  const headers = unmaskHeaders(givenHeaders);
  const setByTenant = actor.tenant !== null;
  await checkDestination(ctx, { url, allowHttp: given.allowHttp, setByTenant });

  const request = ["createEndpoint", comparedFields({ ...given, tenant })];
  return idempotent(ctx, { key: idempotencyKey, tenant, request }, async (tx) => {
    const version = await raiseTenantVersion(tx, environment, tenant);
    await checkExternalIdIsFree(tx, { externalId: given.externalId, tenant, environment });
    const id = newId("wh");
    const created = await tx.endpoint.create({
      data: {
        ...(plain satisfies Columns<keyof typeof plain>),
        ...urlColumns(cipher, url),
        id,
        environment,
        tenant,
        version,
        urlSetByTenant: setByTenant,
        sealedHeaders: sealHeaders(cipher, headers),
        enteredByTenant: enteredByTenantAfter([], { url, headers }, setByTenant),
        secrets: secretsColumn(cipher, secret),
        filter: filterColumn(filter),
        autoDisableAfter:
          autoDisableAfter === undefined ? defaultAutoDisableAfter(given.retryPolicy) : autoDisableAfter,
        autoDisableChosen: autoDisableAfter !== undefined,
        ...PUBLIC_STATUS[STATE_ASKED_BY[status]],
        createdAt: idTime(id),
        updatedAt: idTime(id),
        health: { create: {} },
      },
      include: { health: true },
    });
    await createLane(tx, id);
    const row = decodeEndpoint(created);
    await checkFilterTotal(ctx, tx, row);
    await recordRevision(tx, actor, row, ["created"]);
    return { ...presentEndpoint(cipher, row), secret };
  });
}
