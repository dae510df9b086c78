import { utcMinute } from "@/lib/domain/wording";
import type { AttemptFacts, StoredAttempt } from "@/lib/schemas/attempt";
import type { Change } from "@/lib/schemas/diagnosis";
import type { SettingName } from "@/lib/schemas/endpoint";

interface Revision {
  version: number;
  changed: string[];
  actorLabel: string;
  url: string;
  createdAt: Date;
}

export interface ChangeFacts {
  success: StoredAttempt;
  failure: StoredAttempt;
  /** From the one that the success used to the one that the failure used, oldest first. */
  revisions: Revision[];
  secrets: { createdAt: number; expiresAt: number | null }[];
}

/** The edits that a diagnosis reports. No other setting applies, unless the public `Change` gains its name. */
const EDITS = [
  ["url", "The URL was changed"],
  ["secret", "The secret was rotated"],
  ["headers", "The custom headers were changed"],
] as const satisfies [SettingName | "secret", string][];

/** What differs between the last success and the first failure after it. */
export function changesBetween({ success, failure, revisions, secrets }: ChangeFacts): Change[] {
  const changes: Change[] = [];
  const add = (field: Change["field"], summary: string, at: Date | number, more: Partial<Change> = {}) =>
    changes.push({ field, summary, before: null, after: null, at: new Date(at).toISOString(), by: null, ...more });

  for (const [field, summary] of EDITS) {
    const edit = revisions.findLast(({ version, changed }) => version > success.revision && changed.includes(field));
    const urls = field === "url" && { before: revisions[0]?.url ?? null, after: edit?.url };
    if (edit) add(field, summary, edit.createdAt, { by: edit.actorLabel, ...urls });
  }

  const lapsedAt = secrets.find(({ expiresAt }) => expiresAt && success.at < expiresAt && expiresAt <= failure.at);
  if (lapsedAt?.expiresAt && !changes.some(({ field }) => field === "secret")) {
    add("secret", "An old secret stopped signing when its overlap ended", lapsedAt.expiresAt);
  }

  const [then, now] = [success.facts, failure.facts];
  if (then.address && now.address && then.address !== now.address) {
    add("address", "The request went to another address", failure.at, { before: then.address, after: now.address });
  }
  if (then.certificate && now.certificate && then.certificate.fingerprint !== now.certificate.fingerprint) {
    const certificates = { before: describe(then.certificate), after: describe(now.certificate) };
    add("certificate", "The receiver presented another certificate", failure.at, certificates);
  }
  return changes;
}

function describe({ issuer, expiresAt, fingerprint }: NonNullable<AttemptFacts["certificate"]>): string {
  return `${fingerprint} from ${issuer}, valid until ${utcMinute(expiresAt)}`;
}
