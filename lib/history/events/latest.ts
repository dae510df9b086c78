import { type Db, Prisma } from "@/lib/db/client";
import { matchesType } from "@/lib/domain/routing/matching";
import { equalByRange } from "@/lib/queue/reads/planner";
import type { TenantKey } from "./published";

/** A tenant's newest events of the types that these patterns match. `data` is null once it is no longer kept. */
export async function readLatestEvents(
  db: Db,
  { environment, tenant }: TenantKey,
  typePatterns: string[],
  count: number,
): Promise<{ id: string; type: string; data: Uint8Array | null }[]> {
  const groups = await db.eventGroup.findMany({ where: { environment, tenant } });
  const groupIds = groups.filter(({ type }) => matchesType(typePatterns, type)).map(({ id }) => id);
  const latest = await db.$queryRaw<{ id: string }[]>`
    SELECT e.id
    FROM unnest(${groupIds}::int[]) AS g (id),
      LATERAL (
        SELECT id FROM event WHERE ${equalByRange("group_id", Prisma.sql`g.id`)}
        ORDER BY group_id DESC, id DESC LIMIT ${count}
      ) AS e
    ORDER BY e.id DESC
    LIMIT ${count}`;
  return db.event.findMany({
    where: { id: { in: latest.map(({ id }) => id) } },
    orderBy: { id: "desc" },
  });
}
