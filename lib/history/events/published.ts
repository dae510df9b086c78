import { type Db, Prisma } from "@/lib/db/client";
import { type Visibility, visibleWhere } from "@/lib/db/sql/visible";
import { COUNT_LIMIT } from "@/lib/domain/diagnosis/findings/finding";
import { idFloor } from "@/lib/platform/ids";
import { alongIndex, equalByRange, limitStoppingEarly, withoutStatistics } from "@/lib/queue/reads/planner";

/** A tenant's name is its own only within an environment. */
export interface TenantKey {
  environment: string;
  tenant: string;
}

export interface PublishedType {
  groupId: number;
  type: string;
  latestEventId: string;
}

const MOST_TYPES = 2_000;

/** The types that a tenant has events of, the most recently published first. */
export function readPublishedTypes(db: Db, { environment, tenant }: TenantKey): Promise<PublishedType[]> {
  return db.$queryRaw`
    SELECT g.id AS "groupId", g.type, latest.id AS "latestEventId"
    FROM (SELECT id, type FROM event_group WHERE environment = ${environment} AND tenant = ${tenant} LIMIT ${MOST_TYPES}) g,
      LATERAL (
        SELECT id FROM event WHERE ${equalByRange("group_id", Prisma.sql`g.id`)}
        ORDER BY group_id DESC, id DESC LIMIT 1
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
          WHERE ${alongIndex(["group_id", "id"], ">=", [Prisma.sql`g.id`, idFloor("evt", since)])}
            AND ${withoutStatistics("tenant_version")} >= ${version}
          ORDER BY group_id, id ${limitStoppingEarly(COUNT_LIMIT)}
        ) events
      LIMIT ${COUNT_LIMIT}
    ) counted`;
  return row?.count ?? 0;
}

export async function hasPublished(db: Db, visibility: Visibility, tenant: string): Promise<boolean> {
  return (await db.eventGroup.findFirst({ where: { ...visibleWhere(visibility), tenant } })) !== null;
}
