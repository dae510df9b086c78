import { isDeepStrictEqual } from "node:util";
import type { LiveEndpoint } from "@/lib/db/endpoint-row";
import { defaultAutoDisableAfter } from "@/lib/domain/retry";
import { maskHeaders, maskUrl, sameHost, unmaskHeaders, unmaskUrl } from "@/lib/domain/secrets/masking";
import { enteredByTenantAfter, type LeftBehind, leftBehind } from "@/lib/domain/secrets/tenant-values";
import { databaseNow } from "@/lib/platform/clock";
import type { Context } from "@/lib/runtime/context";
import {
  SETTING_NAMES,
  type SettingName,
  type UpdateEndpointInput,
  updateEndpointSchema,
} from "@/lib/schemas/endpoint";
import { STATE_ASKED_BY } from "@/lib/schemas/endpoint-state";
import { Refusal } from "@/lib/schemas/errors";
import { validate } from "../validate";
import type { SavedUrl } from "./checks";
import { type Columns, filterColumn, openHeaders, sealHeaders, storedSettings, urlColumns } from "./columns";
import type { EndpointChange } from "./revise";

interface UpdatePlan {
  /** The settings that get another value. */
  changed: SettingName[];
  data: EndpointChange;
  /** Set when the destination must be checked again. */
  destination?: SavedUrl;
  /** Comes after that check, so that nobody enters values again for a URL that is blocked anyway. */
  refusal?: Refusal;
}

/** The fields whose value differs from the stored one. Masks are filled in first, so they count as no change. */
function differences(stored: Record<string, unknown>, given: UpdateEndpointInput): UpdateEndpointInput {
  return Object.fromEntries(
    Object.entries(given).filter(([name, value]) => value !== undefined && !isDeepStrictEqual(value, stored[name])),
  );
}

function refusalOf({ url, headers: [header] }: LeftBehind): Refusal | undefined {
  const rule = "has a stored value, which does not move to another URL.";
  if (url) return new Refusal("invalid_request", `url has a masked part that ${rule} Send the whole URL.`);
  if (header) return new Refusal("invalid_request", `headers.${header} ${rule} Give its value again, or remove it.`);
  return undefined;
}

/** Works out what a request would change, without changing anything. */
export function planUpdate(
  { runtime: { cipher }, actor }: Context,
  row: LiveEndpoint,
  input: UpdateEndpointInput,
): UpdatePlan {
  const stored = storedSettings(row, { url: cipher.open(row.sealedUrl), headers: openHeaders(cipher, row) });
  const given = { ...input };
  if (given.url) given.url = unmaskUrl(given.url, stored.url);
  if (given.headers) given.headers = unmaskHeaders(given.headers, stored.headers);
  if (given.retryPolicy && input.autoDisableAfter === undefined && !row.autoDisableChosen) {
    given.autoDisableAfter = defaultAutoDisableAfter(given.retryPolicy);
  }

  // Filling in masks can push a URL or the headers past their limits.
  const changes = validate(updateEndpointSchema, differences(stored, given));
  const { url, headers, filter, status, tenant, ...plain } = changes;
  if (tenant) throw new Refusal("invalid_request", "tenant cannot change. Create an endpoint in the other tenant.");

  const byTenant = actor.tenant !== null;
  const edit = { url: input.url ?? maskUrl(stored.url), headers: input.headers ?? maskHeaders(stored.headers) };
  const refusal =
    byTenant && url ? refusalOf(leftBehind({ ...stored, enteredByTenant: row.enteredByTenant }, edit)) : undefined;

  // A tenant decides where its host name points, so the URL stays the tenant's for as long as it names that host.
  const moved = url !== undefined && !sameHost(url, stored.url);
  const setByTenant = url ? byTenant || (row.urlSetByTenant && !moved) : row.urlSetByTenant;
  if (byTenant && !setByTenant && plain.allowHttp) {
    throw new Refusal("insufficient_scope", "allowHttp cannot be turned on by a tenant. Use an https:// URL.");
  }

  const data: EndpointChange = {
    ...(plain satisfies Columns<keyof typeof plain>),
    state: status && STATE_ASKED_BY[status],
  };
  if (status === "enabled") data.health = { update: { consecutiveFailures: 0, enabledAt: new Date(databaseNow()) } };
  if (url) Object.assign(data, urlColumns(cipher, url), { urlSetByTenant: setByTenant });
  if (headers) data.sealedHeaders = sealHeaders(cipher, headers);
  if (filter !== undefined) data.filter = filterColumn(filter);

  const changed = new Set(SETTING_NAMES.filter((name) => name in changes));
  const entered = enteredByTenantAfter(row.enteredByTenant, edit, byTenant);
  data.enteredByTenant = entered;
  // A value that a tenant enters again becomes its own, which is a change even if the value is the same.
  for (const field of ["url", "headers"] as const) {
    const gained = entered.some((entry) => entry.startsWith(field) && !row.enteredByTenant.includes(entry));
    if (byTenant && gained) changed.add(field);
  }
  if (input.autoDisableAfter !== undefined && !row.autoDisableChosen) {
    data.autoDisableChosen = true;
    changed.add("autoDisableAfter");
  }
  const destination = { url: url ?? stored.url, allowHttp: plain.allowHttp ?? row.allowHttp, setByTenant };
  return {
    changed: [...changed],
    data,
    refusal,
    destination: url || changed.has("allowHttp") ? destination : undefined,
  };
}
