import { counted, listed, seconds, utcMinute } from "@/lib/domain/wording";
import type { Cause, Outcome } from "@/lib/schemas/attempt";
import { redirectDifferences } from "./redirects";

const QUOTE_LENGTH = 160;

/** Why a rule chose this cause over the plain one for the status. */
const GROUNDS: Partial<Record<Cause, string>> = {
  secret_rotated: "The last success was signed with a secret that no longer signs.",
  csrf_rejected: "The reply is a web framework's refusal of a form without a CSRF token.",
  firewall_challenge: "The reply is a firewall's own, so the request likely never reached the app.",
};

/** What was observed in a failed attempt, a sentence a fact. */
export function evidenceOf(outcome: Outcome, endpointUrl?: string): string[] {
  const { cause, facts } = outcome;
  const { redirectTo, certificate, bodyBytes, retryAfterSeconds } = facts;
  const differences = cause === "redirect" && endpointUrl && redirectTo && redirectDifferences(endpointUrl, redirectTo);
  return [
    whatHappened(outcome),
    cause && GROUNDS[cause],
    redirectTo && `It redirects to ${redirectTo}`,
    differences && differences.length > 0 && `That differs from the endpoint's URL in ${listed(differences)}.`,
    cause === "tls_certificate" && certificate && describeCertificate(certificate, outcome.at),
    bodyBytes && `The body sent was ${counted(bodyBytes, "byte")}.`,
    retryAfterSeconds && `It asked for a pause of ${counted(retryAfterSeconds, "second")}.`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

function whatHappened({ statusCode, error, durationMs, preview, facts }: Outcome): string {
  if (statusCode !== null) {
    const quote = gist(preview ?? "");
    return quote ? `The receiver answered ${statusCode}: “${quote}”` : `The receiver answered ${statusCode}.`;
  }
  const waited = seconds(durationMs);
  switch (facts.errorCode) {
    case "DEADLINE_DNS":
      return `The name servers gave no answer within ${waited}.`;
    case "DEADLINE_CONNECT":
      return `The connection was neither accepted nor refused within ${waited}.`;
    case "DEADLINE_TLS":
      return `The port accepted the connection, but the TLS handshake did not finish within ${waited}.`;
    case "DEADLINE_WAIT":
      return `The connection was open and the request sent, but no status came within ${waited}.`;
    default:
      return /^(?:E[A-Z]|HPE_)/.test(facts.errorCode ?? "") ? `${error} (${facts.errorCode}).` : `${error}.`;
  }
}

function describeCertificate({ issuer, expiresAt }: { issuer: string; expiresAt: string }, at: number): string {
  const verb = Date.parse(expiresAt) <= at ? "expired on" : "expires on";
  return `It was issued by ${issuer} and ${verb} ${utcMinute(expiresAt)}.`;
}

/** A page's title, or the beginning of any other reply. */
function gist(preview: string): string {
  const text = preview.trimStart().startsWith("<") ? (/<title>([^<]*)/i.exec(preview)?.[1] ?? "") : preview;
  const characters = [...text.replace(/\s+/g, " ").trim()];
  return characters.slice(0, QUOTE_LENGTH).join("") + (characters.length > QUOTE_LENGTH ? "…" : "");
}
