import type { Cause, Outcome } from "@/lib/schemas/attempt";
import { knownError } from "./error-codes";
import { evidenceOf } from "./evidence";
import { suggestUrl } from "./redirects";

export const CAUSES: Record<Cause, { title: string; fix: string }> = {
  timeout: {
    title: "The receiver did not answer in time",
    fix: "Reply 2xx as soon as the event is stored, and process it afterwards.",
  },
  connect_timeout: {
    title: "Connecting ran out of time",
    fix: "A firewall is likely dropping the connection. Open the port, or add the sender's address to its allow-list.",
  },
  dns: {
    title: "The host name does not resolve",
    fix: "Check the spelling of the URL's host name, and that it has a public A or AAAA record.",
  },
  connection_refused: {
    title: "The connection was refused",
    fix: "Nothing listens on that port. Start the receiver, or correct the port in the URL.",
  },
  connection_reset: {
    title: "The connection closed before a reply",
    fix: "Look for a crash in the receiver's log, or for a size or time limit in a proxy in front of it.",
  },
  tls_certificate: {
    title: "The TLS certificate was refused",
    fix: "Serve a current certificate for this host name from a public authority, with its full chain.",
  },
  tls_protocol: {
    title: "The TLS handshake failed",
    fix: "Check that the port serves TLS 1.2 or later for this host name, and asks for no client certificate.",
  },
  invalid_response: {
    title: "The reply is not valid HTTP",
    fix: "Check that the URL's port belongs to a web server, and that nothing is written before the status line.",
  },
  destination_blocked: {
    title: "The destination is not allowed",
    fix: "Use a public HTTPS address. For a private network, the sender adds it to HOOKWELL_ALLOW_NETWORKS.",
  },
  redirect: {
    title: "The URL redirects",
    fix: "Register the final URL. Redirects are never followed.",
  },
  login_redirect: {
    title: "The URL redirects to a sign-in page",
    fix: "Exempt the webhook route from the site's login. The signature is what authenticates a webhook.",
  },
  auth_rejected: {
    title: "The signature or credentials were rejected",
    fix: "Verify the signature over the raw body, before any JSON parsing, and check that the receiver has this endpoint's secret.",
  },
  secret_rotated: {
    title: "The receiver likely still has the old secret",
    fix: "Deploy the endpoint's new secret to the receiver.",
  },
  csrf_rejected: {
    title: "CSRF protection refused the request",
    fix: "Exempt the webhook route from the CSRF check: csrf_exempt in Django, skip_forgery_protection in Rails, the except list in Laravel.",
  },
  firewall_challenge: {
    title: "A firewall or bot check stopped the request",
    fix: "Add a rule to the firewall or CDN that lets requests to the webhook path bypass it.",
  },
  wrong_path: {
    title: "The path was not found",
    fix: "Check the URL's path, and that the route is deployed and accepts POST.",
  },
  method_not_allowed: {
    title: "The route does not accept POST",
    fix: "Accept POST on this route.",
  },
  gone: {
    title: "The receiver says the URL is gone",
    fix: "Disable or delete the endpoint, or give it the receiver's new URL.",
  },
  payload_too_large: {
    title: "The payload is too large for the receiver",
    fix: "Raise the body size limit in the receiver and in any proxy in front of it.",
  },
  payload_rejected: {
    title: "The receiver rejected the payload",
    fix: "Store the event and reply 2xx, even if it is of no use. A 4xx does not stop retries.",
  },
  rate_limited: {
    title: "The receiver is limiting requests",
    fix: "Limit the endpoint's requests per second (rateLimitPerSecond) to what the receiver can take.",
  },
  gateway_error: {
    title: "The app behind the proxy is unavailable",
    fix: "The app is likely down, overloaded or deploying. Check that it runs and that the proxy can reach it.",
  },
  server_error: {
    title: "The receiver failed with an error",
    fix: "Look in the receiver's log for the error at that time.",
  },
  unexpected_status: {
    title: "The receiver gave an unexpected status",
    fix: "Reply with any 2xx status once the event is stored. Everything else is a failure.",
  },
  sender_error: {
    title: "The sender could not make the request",
    fix: "Nothing to change at the receiver. The sender's log has the reason, and the delivery is tried again.",
  },
};

export interface Explanation {
  title: string;
  evidence: string[];
  fix: string;
  suggestedUrl: string | null;
}

/** What went wrong, how that is known and what to do. With the endpoint's masked URL it says more of a redirect. */
export function explainAttempt(outcome: Outcome, endpointUrl?: string): Explanation {
  const { cause, facts } = outcome;
  if (cause === null) return { title: "The receiver accepted the request", evidence: [], fix: "", suggestedUrl: null };
  const particular = knownError(facts.errorCode ?? "");
  const { title, fix } = { ...CAUSES[cause], ...(particular?.cause === cause && particular) };
  const redirected = cause === "redirect" && endpointUrl && facts.redirectTo;
  const suggestedUrl = redirected ? suggestUrl(endpointUrl, redirected) : null;
  return { title, evidence: evidenceOf(outcome, endpointUrl), fix, suggestedUrl };
}
