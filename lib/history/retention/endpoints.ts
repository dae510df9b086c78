import { Prisma } from "@/lib/db/client";
import { failPausedTooLong } from "@/lib/queue/changes/finish";
import { equalByRange, PLANNED_ALONE } from "@/lib/queue/reads/planner";
import { SWEEP_BATCH, type Sweep } from "./sweep";

const ENDPOINT_BATCH = 100;

export const sweepPaused: Sweep = async (tx, { history }) =>
  (await failPausedTooLong(tx, history, SWEEP_BATCH)) === SWEEP_BATCH;

/** A deleted endpoint stays until its history has gone. Its revisions, health, lane and operations go with it. */
export const sweepDeletedEndpoints: Sweep = async (tx, { history }) => {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH deleted AS (
      DELETE FROM endpoint WHERE id = ANY(ARRAY(
        SELECT id FROM endpoint e
        WHERE deleted_at < ${history}
          AND NOT EXISTS (SELECT FROM resumable_operation WHERE endpoint_id = e.id AND due_at IS NOT NULL)
          AND NOT EXISTS (SELECT FROM queued_delivery WHERE ${equalByRange("endpoint_id", Prisma.sql`e.id`)} ${PLANNED_ALONE})
          AND NOT EXISTS (
            SELECT FROM delivery_group g,
              LATERAL (SELECT FROM finished_delivery WHERE ${equalByRange("group_id", Prisma.sql`g.id`)} ORDER BY group_id LIMIT 1) kept
            WHERE g.endpoint_id = e.id)
        LIMIT ${ENDPOINT_BATCH}))
      RETURNING id
    ),
    groups AS (DELETE FROM delivery_group WHERE endpoint_id = ANY(ARRAY(SELECT id FROM deleted)))
    SELECT count(*)::int FROM deleted`;
  return count === ENDPOINT_BATCH;
};
