import type { Context } from "@/lib/runtime/context";
import type { CreateEndpointInput } from "@/lib/schemas/endpoint";
import { rotateSecret } from "@/lib/services/endpoints/rotate-secret";
import { updateEndpoint } from "@/lib/services/endpoints/update";
import { ACCEPTED, breaking, flapping, outage, page, problem, redirect, verifying } from "./behaviours";
import type { Behaviour } from "./receivers";

/** An endpoint, and the receiver behind it. */
export interface Part extends Omit<CreateEndpointInput, "url" | "secret"> {
  tenant: string;
  path: string;
  behaviour(secret: string): Behaviour;
  expiredCertificate?: boolean;
  /** What someone does to the endpoint once it has worked for a moment. */
  twist?(ctx: Context, endpoint: { id: string; url: string }): Promise<unknown>;
}

/** Customers for whom everything works, as it does for most. They have most of the traffic. */
export const REGULARS = [
  "adatum",
  "alpine-ski",
  "coho",
  "fourth-coffee",
  "lamna",
  "litware",
  "lucerne",
  "proseware",
  "relecloud",
  "tailspin",
  "wingtip",
  "woodgrove",
];

export const CAST: Part[] = [
  ...REGULARS.flatMap((tenant) => [
    { tenant, description: "Main app", path: `/${tenant}/webhooks`, behaviour: verifying },
    { tenant, description: "Analytics", path: `/${tenant}/collect`, behaviour: verifying },
  ]),
  {
    tenant: "acme",
    description: "Billing sync",
    path: "/webhooks/billing",
    eventTypes: ["invoice.*", "subscription.*"],
    headers: { "X-Api-Key": "demo-4f7c1e92b6a8" },
    behaviour: verifying,
  },
  {
    tenant: "acme",
    description: "Data warehouse",
    path: "/ingest",
    payloadFormat: "cloudevents",
    behaviour: verifying,
  },
  {
    tenant: "acme",
    description: "Large orders",
    path: "/hooks/large-orders?token=demo-91d2c07e",
    eventTypes: ["order.created"],
    filter: { total: { $gte: 25_000 } },
    behaviour: verifying,
  },
  {
    tenant: "acme",
    description: "Fulfilment",
    path: "/api/fulfilment/events",
    eventTypes: ["order.*"],
    behaviour: () => flapping(75, 12),
  },
  {
    tenant: "globex",
    description: "Ledger",
    path: "/ledger/webhooks",
    retryPolicy: "extended",
    behaviour: verifying,
    twist: (ctx, { id }) => rotateSecret(ctx, id, { overlapSeconds: 0 }),
  },
  {
    tenant: "globex",
    description: "CRM",
    path: "/crm/hooks",
    eventTypes: ["customer.*", "subscription.*"],
    behaviour: (secret) => verifying(secret, (body) => JSON.stringify(JSON.parse(body.toString()), null, 1)),
  },
  {
    tenant: "globex",
    description: "Storefront",
    path: "/webhooks?shop=globex",
    eventTypes: ["order.*"],
    behaviour: () => (request) => (request.path === "/webhooks" ? redirect(308, "/webhooks/") : ACCEPTED),
  },
  {
    tenant: "initech",
    description: "Report builder",
    path: "/reports/hook",
    eventTypes: ["invoice.*"],
    timeoutSeconds: 3,
    behaviour: () => breaking(2, "hang"),
  },
  {
    tenant: "initech",
    description: "Order desk",
    path: "/v1/events",
    eventTypes: ["order.*", "customer.*"],
    behaviour: () => (request) => (request.path === "/v1/events" ? ACCEPTED : problem(404, "No such route")),
    twist: (ctx, { id, url }) => updateEndpoint(ctx, id, { url: url.replace("/v1/events", "/v2/event") }),
  },
  {
    tenant: "initech",
    description: "Accounting export",
    path: "/accounting",
    timeoutSeconds: 5,
    behaviour: () => () => ({ ...ACCEPTED, afterMs: 4_050 + Math.random() * 300 }),
  },
  {
    tenant: "umbrella",
    description: "Partner gateway",
    path: "/partners/inbound",
    eventTypes: ["order.shipped", "invoice.paid"],
    expiredCertificate: true,
    behaviour: verifying,
  },
  {
    tenant: "umbrella",
    description: "Inventory",
    path: "/inventory/events",
    retryPolicy: { delaysSeconds: [1, 1] },
    autoDisableAfter: 3,
    behaviour: () => outage(4, 30),
  },
  {
    tenant: "umbrella",
    description: "Payment reminders",
    path: "/reminders",
    eventTypes: ["invoice.paymentfailed"],
    behaviour: verifying,
  },
  {
    tenant: "northwind",
    description: "Customer portal",
    path: "/hooks/",
    eventTypes: ["customer.*"],
    behaviour: () => () => page(403, "403 Forbidden", "<p>CSRF verification failed. Request aborted.</p>"),
  },
  {
    tenant: "northwind",
    description: "Order pipeline",
    path: "/pipeline",
    eventTypes: ["order.*"],
    ordered: true,
    retryPolicy: "extended",
    behaviour: () => breaking(3, problem(500, "Deadlock detected while updating order_lines")),
  },
  {
    tenant: "northwind",
    description: "Revenue dashboard",
    path: "/revenue",
    eventTypes: ["invoice.*"],
    behaviour: () => (request) =>
      request.headers["webhook-event-type"] === "invoice.payment_failed"
        ? problem(422, "Unknown event type")
        : ACCEPTED,
  },
  {
    tenant: "contoso",
    description: "Marketing site",
    path: "/api/webhooks",
    eventTypes: ["subscription.*"],
    behaviour: () => () => page(403, "Just a moment...", "<p>Enable JavaScript and cookies to continue</p>"),
  },
  {
    tenant: "contoso",
    description: "Staging mirror",
    path: "/mirror",
    behaviour: verifying,
    twist: (ctx, { id }) => updateEndpoint(ctx, id, { status: "disabled" }),
  },
  { tenant: "contoso", description: "Audit archive", path: "/archive", payloadFormat: "raw", behaviour: verifying },
  {
    tenant: "fabrikam",
    description: "Dispute desk",
    path: "/disputes",
    eventTypes: ["dispute.opened"],
    behaviour: verifying,
  },
  { tenant: "_system", description: "On-call channel", path: "/alerts", payloadFormat: "slack", behaviour: verifying },
];
