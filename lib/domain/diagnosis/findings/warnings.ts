import { CAUSES } from "@/lib/domain/causes/catalogue";
import { counted, seconds, utcMinute } from "@/lib/domain/wording";
import type { Outcome } from "@/lib/schemas/attempt";
import type { Finding } from "@/lib/schemas/diagnosis";
import { DAY_MS, HOUR_MS } from "@/lib/schemas/durations";
import { finding } from "./finding";
import { merged, type Total } from "./totals";

const SLOW_SHARE = 0.05;
const STILL_SLOW_MS = HOUR_MS;
const CERTIFICATE_NOTICE_MS = 14 * DAY_MS;

export function slowResponses(totals: Total[], timeoutSeconds: number): Finding | null {
  const spells = totals.flatMap(({ slow }) => slow ?? []);
  if (spells.length === 0) return null;
  const [slow, all] = [merged(spells), merged(totals)];
  if (slow.count < all.count * SLOW_SHARE) return null;
  const longestMs = Math.max(...spells.map((spell) => spell.longestMs));
  return finding({
    cause: "slow_responses",
    title: "Replies come close to the timeout",
    evidence: [
      `${slow.count.toLocaleString("en-US")} of ${counted(all.count, "attempt")} took over 80% of the timeout.`,
      `The slowest took ${seconds(longestMs)}, and the timeout is ${timeoutSeconds} s.`,
    ],
    fix: CAUSES.timeout.fix,
    count: slow.count,
    ongoing: +all.lastAt - +slow.lastAt < STILL_SLOW_MS,
    first: slow.firstAt,
    last: slow.lastAt,
  });
}

/** Goes by the latest of `attempts` that saw a certificate. One that was refused is a failure, not a warning. */
export function certificateExpiring(attempts: Outcome[], now: Date): Finding | null {
  const latest = attempts.toSorted((a, b) => b.at - a.at).find(({ facts }) => facts.certificate);
  if (!latest?.facts.certificate || latest.cause === "tls_certificate") return null;
  const { issuer, expiresAt } = latest.facts.certificate;
  const leftMs = Date.parse(expiresAt) - now.getTime();
  if (leftMs <= 0 || leftMs > CERTIFICATE_NOTICE_MS) return null;
  return finding({
    cause: "certificate_expiring",
    title: `The TLS certificate expires within ${counted(Math.ceil(leftMs / DAY_MS), "day")}`,
    evidence: [`It was issued by ${issuer} and expires on ${utcMinute(expiresAt)}. Every attempt will fail from then.`],
    fix: "Renew the certificate and reload the server. If renewal is automatic, check that it runs.",
    count: 1,
    first: new Date(latest.at),
    last: new Date(latest.at),
  });
}
