import type { z } from "zod";
import type { Db } from "@/lib/db/client";
import { type LiveEndpoint, readRevisions } from "@/lib/db/endpoint-row";
import { changesBetween } from "@/lib/domain/diagnosis/changes";
import { failureFindings } from "@/lib/domain/diagnosis/findings/failures";
import { ranked } from "@/lib/domain/diagnosis/findings/finding";
import { byCause, type Total } from "@/lib/domain/diagnosis/findings/totals";
import { certificateExpiring, slowResponses } from "@/lib/domain/diagnosis/findings/warnings";
import { DIAGNOSIS_WINDOW_MS, healthOf } from "@/lib/domain/diagnosis/health";
import { readAttempts } from "@/lib/history/deliveries/read";
import { readEndpointTotals } from "@/lib/history/totals/of-endpoint";
import type { Context } from "@/lib/runtime/context";
import type { Cause, Outcome, StoredAttempt } from "@/lib/schemas/attempt";
import { type Change, type Diagnosis, diagnosisQuerySchema } from "@/lib/schemas/diagnosis";
import { authorize } from "../access";
import { findEndpoint } from "../endpoints/find";
import { validate } from "../validate";
import { namedFor } from "./named-for";
import { readSharedOutage } from "./shared-outage";
import { standstill } from "./standstill";

/** What is wrong with an endpoint, how that is known, and what to do. It reads totals, never the history itself. */
export async function diagnoseEndpoint(
  ctx: Context,
  id: string,
  query: z.input<typeof diagnosisQuerySchema> = {},
): Promise<Diagnosis> {
  authorize(ctx, "endpoints.read");
  const asked = validate(diagnosisQuerySchema, query).since;
  const { db } = ctx.runtime;
  const endpoint = await findEndpoint(ctx, id);
  const { failingSince, lastFailureAt, lastSuccessAt, lastSuccess: success } = endpoint.health;

  const now = new Date();
  const dayAgo = new Date(+now - DIAGNOSIS_WINDOW_MS);
  const since = asked ?? new Date(Math.min(+dayAgo, +(lastSuccessAt ?? failingSince ?? dayAgo)));
  const [totals, outage, stopped, changes] = await Promise.all([
    readEndpointTotals(db, id, since),
    readSharedOutage(ctx, endpoint),
    standstill(ctx, endpoint, asked ?? dayAgo, now),
    readChanges(db, endpoint, success),
  ]);
  const samples = await readSamples(db, totals);

  return {
    health: healthOf({ state: endpoint.state, failingSince, lastFailureAt, lastSuccessAt }, +now),
    lastSuccessAt: lastSuccessAt?.toISOString() ?? null,
    findings: ranked([
      ...failureFindings({ url: endpoint.url, totals, samples, outage }),
      stopped,
      slowResponses(totals, endpoint.timeoutSeconds),
      certificateExpiring([...samples.values(), ...(success ? [success] : [])], now),
    ]),
    changes: changes.map((change) => ({ ...change, by: change.by && namedFor(ctx.actor, change.by) })),
  };
}

/** The latest attempt for each cause of failure. */
async function readSamples(db: Db, totals: Total[]): Promise<Map<Cause, Outcome>> {
  const ids = byCause(totals).map(({ sampleDeliveryId }) => sampleDeliveryId);
  const oldestFirst = await readAttempts(db, ids);
  return new Map(oldestFirst.flatMap((attempt) => (attempt.cause ? [[attempt.cause, attempt] as const] : [])));
}

async function readChanges(db: Db, endpoint: LiveEndpoint, success: StoredAttempt | null): Promise<Change[]> {
  const failure = endpoint.health.firstFailure;
  if (!success || !failure || !endpoint.health.failingSince) return [];
  const revisions = await readRevisions(db, {
    where: { endpointId: endpoint.id, version: { gte: success.revision, lte: failure.revision } },
    orderBy: { version: "asc" },
  });
  return changesBetween({ success, failure, revisions, secrets: endpoint.secrets });
}
