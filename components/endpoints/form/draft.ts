import { indentJson } from "@/lib/domain/json/text";
import {
  type CreateEndpointInput,
  createEndpointSchema,
  ENDPOINT_DEFAULTS,
  type Endpoint,
  type EndpointSettings,
  pickSettings,
  type RetryPolicy,
  type UpdateEndpointInput,
} from "@/lib/schemas/endpoint";
import { parseFilterJson, toFilterJson } from "@/lib/schemas/filter";
import { formatDelays, parseDelays } from "./delays";

/** The fields that the form holds in another shape than the API's, such as a number that is still being typed. */
interface Converted {
  tenant: string;
  externalId: string;
  eventTypes: string;
  /** Null while there is no filter. */
  filter: string | null;
  secret: string;
  headers: { key: number; name: string; value: string }[];
  timeoutSeconds: string;
  retryPolicy: "extended" | "quick" | "custom";
  delays: string;
  /** Null while it follows the retry policy. */
  autoDisableAfter: string | null;
  maxConcurrency: string;
  rateLimitPerSecond: string;
}

/** The form's fields as they are typed. A setting that is not `Converted` passes to and from the API as it is. */
export type Draft = Omit<EndpointSettings, keyof Converted> & Converted;

/** A message for each field of the input that is wrong. */
export type Faults = Partial<Record<keyof CreateEndpointInput, string>>;

export interface SectionProps {
  draft: Draft;
  faults: Faults;
  /** True when changing an endpoint that exists. */
  editing: boolean;
  set(changes: Partial<Draft>): void;
}

export function toDraft(endpoint: Partial<Endpoint> & { autoDisableChosen?: boolean }): Draft {
  const { url = "", tenant = "", autoDisableAfter = null } = endpoint;
  const from = pickSettings({ ...ENDPOINT_DEFAULTS, ...endpoint, url, tenant, autoDisableAfter });
  const { retryPolicy } = from;
  return {
    ...from,
    externalId: from.externalId ?? "",
    eventTypes: from.eventTypes.join(", "),
    filter: from.filter && indentJson(toFilterJson(from.filter)),
    secret: "",
    headers: Object.entries(from.headers).map(([name, value], key) => ({ key, name, value })),
    timeoutSeconds: String(from.timeoutSeconds),
    retryPolicy: typeof retryPolicy === "string" ? retryPolicy : "custom",
    delays: typeof retryPolicy === "string" ? "30s, 5m, 1h" : formatDelays(retryPolicy.delaysSeconds),
    autoDisableAfter: endpoint.autoDisableChosen ? String(autoDisableAfter ?? "") : null,
    maxConcurrency: String(from.maxConcurrency),
    rateLimitPerSecond: String(from.rateLimitPerSecond ?? ""),
  };
}

export function splitTypes(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function policyOf(draft: Draft): RetryPolicy {
  return draft.retryPolicy === "custom" ? { delaysSeconds: parseDelays(draft.delays) } : draft.retryPolicy;
}

/** Text that is not JSON is passed on as text, which the schema refuses with an example of a filter. */
function parseFilter(text: string): CreateEndpointInput["filter"] {
  try {
    return parseFilterJson(text) as CreateEndpointInput["filter"];
  } catch {
    return text as never;
  }
}

function optionalNumber(text: string): number | null {
  return text.trim() ? Number(text) : null;
}

function filledHeaders(draft: Draft): [string, string][] {
  return draft.headers.filter(({ name, value }) => name || value).map(({ name, value }) => [name.trim(), value]);
}

export function toInput(draft: Draft): CreateEndpointInput {
  const { delays, ...fields } = draft;
  return {
    ...fields,
    description: draft.description.trim(),
    tenant: draft.tenant.trim() || undefined,
    externalId: draft.externalId.trim() || null,
    eventTypes: splitTypes(draft.eventTypes),
    filter: draft.filter?.trim() ? parseFilter(draft.filter) : null,
    secret: draft.secret.trim() || undefined,
    headers: Object.fromEntries(filledHeaders(draft)),
    timeoutSeconds: Number(draft.timeoutSeconds),
    retryPolicy: policyOf(draft),
    autoDisableAfter: draft.autoDisableAfter === null ? undefined : optionalNumber(draft.autoDisableAfter),
    maxConcurrency: Number(draft.maxConcurrency),
    rateLimitPerSecond: optionalNumber(draft.rateLimitPerSecond),
  };
}

/** Only what was edited, so that saving undoes nothing that someone else changed meanwhile. */
export function editsBetween(before: Draft, after: Draft): UpdateEndpointInput {
  const old: Record<string, unknown> = toInput(before);
  const fields = Object.entries(toInput(after));
  return Object.fromEntries(fields.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(old[name])));
}

/** The schema words these for the API, in JSON that the form does not show. */
const FORM_WORDING: Faults = {
  retryPolicy: "Give up to 30 delays such as 30s, 5m, 2h or 1d, each from 1 second to 7 days.",
  rateLimitPerSecond: "Must be a number from 0.001 to 100000, or empty for no limit.",
};

export function findFaults(draft: Draft): Faults {
  const faults: Faults = {};
  for (const { path, message } of createEndpointSchema.safeParse(toInput(draft)).error?.issues ?? []) {
    const [field, part] = path as [keyof Faults, string | number | undefined];
    const subject = typeof part === "number" ? splitTypes(draft.eventTypes)[part] : part;
    const sentence = subject ? `${subject} ${message}` : message.charAt(0).toUpperCase() + message.slice(1);
    faults[field] ??= FORM_WORDING[field] ?? `${sentence}.`;
  }
  const names = filledHeaders(draft).map(([name]) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) faults.headers ??= `${repeated} is given twice.`;
  if (splitTypes(draft.eventTypes).length === 0) faults.eventTypes = "Name at least one type, or * for all of them.";
  return faults;
}
