import { databaseNow } from "@/lib/platform/clock";
import type { Context } from "@/lib/runtime/context";
import type { Endpoint } from "@/lib/schemas/endpoint";
import { authorize } from "../access";
import { findEndpoint } from "./find";
import { presentEndpoint } from "./present";

/** When a secret signs, without the secret. */
export interface SecretTerm {
  createdAt: string;
  /** Null for the current one. */
  expiresAt: string | null;
  signs: boolean;
}

export interface InspectedEndpoint extends Endpoint {
  /** False while `autoDisableAfter` follows the retry policy. */
  autoDisableChosen: boolean;
  /** Which masked values are the tenant's own. */
  enteredByTenant: string[];
  /** Whether the tenant chose the URL's host, and so can read what is sent there. */
  urlSetByTenant: boolean;
  /** Newest first. */
  secretTerms: SecretTerm[];
}

/** An endpoint as the API gives it, and the little more that the dashboard shows. */
export async function inspectEndpoint(ctx: Context, id: string): Promise<InspectedEndpoint> {
  authorize(ctx, "endpoints.read");
  const row = await findEndpoint(ctx, id);
  const secretTerms = row.secrets.map(({ createdAt, expiresAt }) => ({
    createdAt: new Date(createdAt).toISOString(),
    expiresAt: expiresAt === null ? null : new Date(expiresAt).toISOString(),
    signs: expiresAt === null || expiresAt > databaseNow(),
  }));
  const { autoDisableChosen, enteredByTenant, urlSetByTenant } = row;
  return {
    ...presentEndpoint(ctx.runtime.cipher, row),
    autoDisableChosen,
    enteredByTenant,
    urlSetByTenant,
    secretTerms,
  };
}
