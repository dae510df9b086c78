import type { Db } from "@/lib/db/client";
import type { LiveEndpoint } from "@/lib/db/endpoint-row";
import { COUNT_LIMIT } from "@/lib/domain/diagnosis/findings/finding";
import { idFloor } from "@/lib/platform/ids";

export interface PublishedType {
  groupId: number;
  type: string;
  latestEventId: string;
}

const MOST_TYPES = 2_000;

// Both statements bound group_id by ranges and order by it. Given an equality, the planner may walk the primary key
// instead of the (group_id, id) index, which for a rare type reads the whole table.

/** The types that the endpoint's tenant has events of, the most recently published first. */
export function publishedTypes(db: Db, { environment, tenant }: LiveEndpoint): Promise<PublishedType[]> {
  return db.$queryRaw`
    SELECT g.id AS "groupId", g.type, latest.id AS "latestEventId"
    FROM (SELECT id, type FROM event_group WHERE environment = ${environment} AND tenant = ${tenant} LIMIT ${MOST_TYPES}) g,
      LATERAL (
        SELECT id FROM event WHERE group_id BETWEEN g.id AND g.id ORDER BY group_id DESC, id DESC LIMIT 1
      ) latest
    ORDER BY latest.id DESC`;
}

/** Counts, up to the limit, the events of these types since a moment that were routed by `version` or a later one. */
export async function countEvents(db: Db, types: PublishedType[], since: Date, version: number): Promise<number> {
  const [row] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int AS count FROM (
      SELECT FROM unnest(${types.map(({ groupId }) => groupId)}::int[]) AS g (id),
        LATERAL (
          SELECT FROM event
          WHERE (group_id, id) >= (g.id, ${idFloor("evt", since)}) AND group_id <= g.id AND tenant_version >= ${version}
          ORDER BY group_id, id LIMIT ${COUNT_LIMIT}
        ) events
      LIMIT ${COUNT_LIMIT}
    ) counted`;
  return row?.count ?? 0;
}
