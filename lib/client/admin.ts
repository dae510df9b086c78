import type { AuditEntry, ListAuditInput } from "@/lib/schemas/audit";
import type { Page } from "@/lib/schemas/common";
import type { ApiKey, CreatedKey, CreateKeyInput, ListKeysInput } from "@/lib/schemas/key";
import type { OneTimeLink } from "@/lib/schemas/portal";
import { type Friendly, type Idempotent, path, Resource } from "./resource";

export class ApiKeys extends Resource {
  create(key: CreateKeyInput & Idempotent): Promise<CreatedKey> {
    return this.post("/v1/api-keys", key);
  }

  list(query?: Friendly<ListKeysInput>): Promise<Page<ApiKey>> {
    return this.page("/v1/api-keys", query);
  }

  revoke({ keyId }: { keyId: string }): Promise<void> {
    return this.transport.send({ method: "DELETE", path: path`/v1/api-keys/${keyId}` });
  }
}

export class AuditLog extends Resource {
  list(query?: Friendly<ListAuditInput>): Promise<Page<AuditEntry>> {
    return this.page("/v1/audit-log", query);
  }
}

export class Tenants extends Resource {
  /** A link, good once, to where the tenant manages its own endpoints. */
  createPortalLink({ tenant, idempotencyKey }: { tenant: string } & Idempotent): Promise<OneTimeLink> {
    return this.post(path`/v1/tenants/${tenant}/portal-link`, { idempotencyKey });
  }
}

export class Server extends Resource {
  health(): Promise<{ data: { status: "ok" } }> {
    return this.read("/api/health");
  }

  /** In Prometheus's text format. */
  async metrics(): Promise<{ data: string }> {
    return { data: await this.transport.send({ method: "GET", path: "/api/metrics", text: true }) };
  }
}
