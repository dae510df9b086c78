// While it counts, an operation can store what it finds as items. That sorts them, and drops what it found twice.
import { Prisma, type Tx } from "@/lib/db/client";
import { insertSelect, sameNames } from "@/lib/db/sql/columns";
import { StatementParameters } from "@/lib/db/sql/parameters";
import { limitStoppingEarly } from "@/lib/queue/reads/planner";

const DELETE_SIZE = 5_000;

export interface Item<Action extends string = string> {
  key: string;
  action: Action;
  targetId: string;
}

const parameters = new StatementParameters<{ operationId: string; items: readonly Item[] }>();

const GIVEN = parameters.table("given", ({ items }) => items, {
  key: ["text", (item) => item.key],
  action: ["text", (item) => item.action],
  target_id: ["text", (item) => item.targetId],
});

const ADD = `
  WITH added AS (
    ${insertSelect("operation_item", {
      operation_id: parameters.one("text", ({ operationId }) => operationId),
      ...sameNames("key", "action", "target_id"),
    })}
    FROM ${GIVEN.from} ON CONFLICT DO NOTHING RETURNING key
  )
  SELECT key FROM (SELECT unnest(${GIVEN.arrays.key}) AS key EXCEPT SELECT key FROM added) known
  WHERE (SELECT count(*) FROM added) < cardinality(${GIVEN.arrays.key})`;

/** Returns the keys that the operation already had. Their items stay as they were. */
export async function addItems(tx: Tx, operationId: string, items: readonly Item[]): Promise<Set<string>> {
  if (items.length === 0) return new Set();
  const known = await tx.$queryRawUnsafe<{ key: string }[]>(ADD, ...parameters.values({ operationId, items }));
  return new Set(known.map(({ key }) => key));
}

interface ItemWalk {
  /** The key that the last page ended with. */
  after: string | null;
  count: number;
  backwards?: boolean;
}

function itemsInOrder(operationId: string, { after, count, backwards }: ItemWalk): Prisma.Sql {
  const onward = after === null ? Prisma.empty : Prisma.sql`AND key ${Prisma.raw(backwards ? "<" : ">")} ${after}`;
  return Prisma.sql`
    FROM operation_item WHERE operation_id = ${operationId} ${onward}
    ORDER BY key ${Prisma.raw(backwards ? "DESC" : "ASC")} ${limitStoppingEarly(count)}`;
}

export function readItems<Action extends string>(tx: Tx, operationId: string, walk: ItemWalk): Promise<Item<Action>[]> {
  return tx.$queryRaw`SELECT key, action, target_id AS "targetId" ${itemsInOrder(operationId, walk)}`;
}

/** Deletes a batch of items. Returns the last one's key, or null if none is left. */
export async function deleteItems(tx: Tx, operationId: string, after: string | null): Promise<string | null> {
  const [{ last, count }] = await tx.$queryRaw<[{ last: string | null; count: number }]>`
    WITH deleted AS (
      DELETE FROM operation_item
      WHERE ctid = ANY (ARRAY(SELECT ctid ${itemsInOrder(operationId, { after, count: DELETE_SIZE })}))
      RETURNING key
    )
    SELECT max(key) AS last, count(*)::int FROM deleted`;
  return count === DELETE_SIZE ? last : null;
}
