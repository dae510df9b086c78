import { Prisma } from "@/lib/db/client";
import { deleteOldest, SWEEP_BATCH, type Sweep } from "@/lib/history/retention/sweep";
import { HOUR_MS } from "@/lib/schemas/durations";

const IDEMPOTENCY_MS = 24 * HOUR_MS;

export const sweepIdempotencyKeys: Sweep = async (tx, { now }) => {
  const expired = Prisma.sql`created_at < ${new Date(now.getTime() - IDEMPOTENCY_MS)}`;
  return (await tx.$executeRaw(deleteOldest("idempotency_key", expired, "created_at"))) === SWEEP_BATCH;
};

export const sweepOperations: Sweep = async (tx, { history }) => {
  const expired = Prisma.sql`due_at IS NULL AND finished_at < ${history}`;
  return (await tx.$executeRaw(deleteOldest("resumable_operation", expired, "finished_at"))) === SWEEP_BATCH;
};
