import { statement } from "@/lib/db/sql/statement";
import { inMs, NEXT_DUE } from "@/lib/queue/fragments";

export interface Release {
  endpointId: string;
  lease: number;
  pacedInMs: number | null;
}

// A new lease voids whatever the lane still had claimed. A delivery that commits too late for `due_at` to see it
// comes with a wake-up.
export const releaseLanes = statement<readonly Release[]>((p) => {
  const released = p.table("r", (lanes) => lanes, {
    endpoint_id: ["text", (lane) => lane.endpointId],
    lease: ["bigint", (lane) => lane.lease],
    paced_in_ms: ["float8", (lane) => lane.pacedInMs],
  });
  return `
    UPDATE lane l SET worker_id = NULL, lease = DEFAULT, due_at = ${NEXT_DUE}, paced_until = ${inMs("r.paced_in_ms")}
    FROM ${released.from} WHERE l.endpoint_id = r.endpoint_id AND l.lease = r.lease`;
});
