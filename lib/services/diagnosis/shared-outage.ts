import type { LiveEndpoint } from "@/lib/db/endpoint-row";
import { visibilityOf, visibleSql } from "@/lib/db/sql/visible";
import { MANY_HOSTS, type SharedOutage } from "@/lib/domain/diagnosis/findings/failures";
import { countSucceedingEndpoints } from "@/lib/history/totals/moments";
import type { Context } from "@/lib/runtime/context";

const TOGETHER_MS = 2 * 60_000;
const MOST_READ = 2_000;

/** How many others began to fail with this endpoint. Someone limited to a tenant is told nothing of the rest. */
export async function readSharedOutage(
  { runtime, actor }: Context,
  endpoint: LiveEndpoint,
): Promise<SharedOutage | null> {
  const { failingSince: since, lastCause: cause } = endpoint.health;
  if (actor.tenant !== null || !since || !cause) return null;
  const [from, to] = [new Date(+since - TOGETHER_MS), new Date(+since + TOGETHER_MS)];
  const failing = await runtime.db.$queryRaw<{ url: string }[]>`
    SELECT e.url FROM endpoint_health h JOIN endpoint e ON e.id = h.endpoint_id
    WHERE h.failing_since BETWEEN ${from} AND ${to} AND h.last_cause = ${cause}
      AND e.state <> 'deleted' AND ${visibleSql(visibilityOf(actor), "e")}
    LIMIT ${MOST_READ}`;
  const hosts = new Set(failing.map(({ url }) => new URL(url).host));
  hosts.delete(new URL(endpoint.url).host);
  if (hosts.size < MANY_HOSTS) return null;

  return { cause, since, hosts: hosts.size, unaffected: await countSucceedingEndpoints(runtime.db, since, to) };
}
