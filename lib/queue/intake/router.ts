import { LRUCache } from "lru-cache";
import type { Pool } from "pg";
import type { EventData } from "@/lib/domain/routing/event-data";
import { compileFilter, patternsMatching } from "@/lib/domain/routing/matching";
import { type EndpointRoute, readRoutes } from "./read-routes";
import { registerTypes } from "./register-types";

/** Counted in endpoints. A tenant itself weighs about as much as ten. */
const CACHE_SIZE = 1_000_000;
/** Once compiled, this many characters of filter take at most about as much memory as an endpoint. */
const FILTER_LENGTH_PER_ENDPOINT = 10;
/** Only staff can pass it. Weighed in full, such a tenant and the rest would evict each other at every publish. */
const MAX_FILTER_WEIGHT = CACHE_SIZE / 4;

interface CompiledRoute extends EndpointRoute {
  passes: ((data: EventData) => boolean) | null;
}

/** A tenant's enabled endpoints as they were at one version. */
export class TenantRoutes {
  version = -1;
  /** The event group of each type that this process has seen the tenant publish. */
  readonly groupIds = new Map<string, number>();
  private readonly byId = new Map<string, CompiledRoute>();
  private readonly byPattern = new Map<string, Set<CompiledRoute>>();
  private filterLength = 0;

  constructor(
    readonly environment: string,
    readonly name: string,
  ) {}

  get weight(): number {
    const filters = Math.min(Math.ceil(this.filterLength / FILTER_LENGTH_PER_ENDPOINT), MAX_FILTER_WEIGHT);
    return Math.min(10 + this.byId.size + filters, CACHE_SIZE);
  }

  apply(route: EndpointRoute): void {
    const old = this.byId.get(route.id);
    if (old) for (const pattern of old.eventTypes) this.byPattern.get(pattern)?.delete(old);
    this.byId.delete(route.id);
    this.filterLength -= old?.filter?.length ?? 0;
    if (!route.enabled) return;
    this.filterLength += route.filter?.length ?? 0;
    const compiled = { ...route, passes: route.filter === null ? null : compileFilter(route.filter) };
    this.byId.set(route.id, compiled);
    for (const pattern of route.eventTypes) {
      this.byPattern.set(pattern, (this.byPattern.get(pattern) ?? new Set<CompiledRoute>()).add(compiled));
    }
  }

  match(type: string, data: EventData): Set<EndpointRoute> {
    const matched = new Set<EndpointRoute>();
    for (const pattern of patternsMatching(type)) {
      for (const route of this.byPattern.get(pattern) ?? []) {
        if (route.passes === null || route.passes(data)) matched.add(route);
      }
    }
    return matched;
  }
}

/** Remembers routes between publishes. It may be out of date: the statement that accepts events checks the version. */
export class Router {
  private readonly tenants = new LRUCache<string, TenantRoutes>({
    maxSize: CACHE_SIZE,
    sizeCalculation: (tenant) => tenant.weight,
  });

  constructor(private readonly pool: Pool) {}

  tenant(environment: string, name: string): TenantRoutes {
    const key = `${environment}/${name}`;
    let tenant = this.tenants.get(key);
    if (!tenant) {
      tenant = new TenantRoutes(environment, name);
      this.tenants.set(key, tenant);
    }
    return tenant;
  }

  /** Reads only the endpoints that changed since each tenant's cached version. */
  async refresh(tenants: readonly TenantRoutes[]): Promise<void> {
    const changes = await readRoutes(this.pool, tenants);
    tenants.forEach((tenant, i) => {
      for (const route of changes[i]?.routes ?? []) tenant.apply(route);
      tenant.version = changes[i]?.version ?? 0;
      // Setting a key to the value it has would not weigh it again.
      const key = `${tenant.environment}/${tenant.name}`;
      this.tenants.delete(key);
      this.tenants.set(key, tenant);
    });
  }

  /** Loads the tenants and registers the types that this process has not met. */
  async prepare(events: readonly { routes: TenantRoutes; type: string }[]): Promise<void> {
    const unmet = events.filter(({ routes, type }) => !routes.groupIds.has(type));
    if (unmet.length === 0) return;
    const unloaded = new Set(unmet.map(({ routes }) => routes).filter(({ version }) => version < 0));
    if (unloaded.size > 0) await this.refresh([...unloaded]);
    const groupIds = await registerTypes(
      this.pool,
      unmet.map(({ routes, type }) => ({ environment: routes.environment, tenant: routes.name, type })),
    );
    for (const [i, { routes, type }] of unmet.entries()) routes.groupIds.set(type, groupIds[i] as number);
  }
}
