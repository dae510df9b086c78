import { ApiKeys, AuditLog, Server, Tenants } from "./admin";
import { Recoveries, WebhookDeliveries } from "./deliveries";
import { Events, EventTypes } from "./events";
import { type HookwellOptions, Transport } from "./transport";
import { Webhooks } from "./webhooks";

export type { Environment, Scope } from "@/lib/schemas/actor";
export type { Cause } from "@/lib/schemas/attempt";
export type { AuditEntry } from "@/lib/schemas/audit";
export type { Page } from "@/lib/schemas/common";
export type { Delivery, DeliveryStatus } from "@/lib/schemas/delivery";
export type { Diagnosis, Finding, PingResult, RoutingEntry } from "@/lib/schemas/diagnosis";
export type { CreatedEndpoint, Endpoint, Filter, PayloadFormat, RetryPolicy } from "@/lib/schemas/endpoint";
export type { Event, EventInput, EventType, PublishedEvent } from "@/lib/schemas/event";
export type { ApiKey, CreatedKey } from "@/lib/schemas/key";
export type { Recovery, RecoveryPreview } from "@/lib/schemas/recovery";
export { HookwellError, type HookwellErrorCode } from "./error";
export type { HookwellOptions };

/** Reads take an id or a query and return `{ data }`. Writes take one object and return what they made or changed. */
export class Hookwell {
  readonly events: Events;
  readonly eventTypes: EventTypes;
  readonly webhooks: Webhooks;
  readonly webhookDeliveries: WebhookDeliveries;
  readonly recoveries: Recoveries;
  readonly apiKeys: ApiKeys;
  readonly auditLog: AuditLog;
  readonly tenants: Tenants;
  readonly server: Server;

  constructor(options: HookwellOptions) {
    const transport = new Transport(options);
    this.events = new Events(transport);
    this.eventTypes = new EventTypes(transport);
    this.webhooks = new Webhooks(transport);
    this.webhookDeliveries = new WebhookDeliveries(transport);
    this.recoveries = new Recoveries(transport);
    this.apiKeys = new ApiKeys(transport);
    this.auditLog = new AuditLog(transport);
    this.tenants = new Tenants(transport);
    this.server = new Server(transport);
  }
}
