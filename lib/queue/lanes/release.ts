import type { Pool } from "pg";
import { plainArray, textArray } from "@/lib/db/sql/parameters";
import { runStatement } from "@/lib/db/sql/run-statement";
import { inMs, NEXT_DUE } from "@/lib/queue/fragments";

export interface Release {
  endpointId: string;
  lease: number;
  pacedInMs: number | null;
}

// A new lease voids whatever the lane still had claimed. A delivery that commits too late for `due_at` to see it
// comes with a wake-up.
const RELEASE_LANES = `
  UPDATE lane l SET worker_id = NULL, lease = DEFAULT, due_at = ${NEXT_DUE}, paced_until = ${inMs("r.paced_in_ms")}
  FROM unnest($1::text[], $2::bigint[], $3::float8[]) AS r (endpoint_id, lease, paced_in_ms)
  WHERE l.endpoint_id = r.endpoint_id AND l.lease = r.lease`;

export async function releaseLanes(pool: Pool, lanes: readonly Release[]): Promise<void> {
  await runStatement(pool, RELEASE_LANES, [
    textArray(lanes, (lane) => lane.endpointId),
    plainArray(lanes, (lane) => lane.lease),
    plainArray(lanes, (lane) => lane.pacedInMs),
  ]);
}
