// Prisma types text as `string` and JSON as any JSON. This is the one place that says what an endpoint's rows hold.
import { databaseNow } from "@/lib/platform/clock";
import type { Environment } from "@/lib/schemas/actor";
import type { Cause, StoredAttempt } from "@/lib/schemas/attempt";
import type { PayloadFormat, RetryPolicy, StoredSecret } from "@/lib/schemas/endpoint";
import { type EndpointState, type LiveState, PUBLIC_STATUS } from "@/lib/schemas/endpoint-state";
import type { Endpoint, EndpointHealth, EndpointRevision, Prisma, Tx } from "./client";

/** What `state` is made from. They are written through `stateColumns`, and never read. */
export type StateColumn = "status" | "disabledReason" | "deletedAt";

type Narrowed<Row, Types> = Omit<Row, keyof Types | StateColumn> & Types;

export type StoredHealth = Narrowed<
  EndpointHealth,
  { firstFailure: StoredAttempt | null; lastSuccess: StoredAttempt | null; lastCause: Cause | null }
>;

export type StoredEndpoint = Narrowed<
  Endpoint,
  {
    state: EndpointState;
    environment: Environment;
    payloadFormat: PayloadFormat;
    retryPolicy: RetryPolicy;
    /** Newest first. The first is the current one. */
    secrets: StoredSecret[];
    cutoffSeq: number;
    health: StoredHealth;
  }
>;

/** An endpoint that has not been deleted. */
export type LiveEndpoint = StoredEndpoint & { state: LiveState };

export type StoredRevision = Narrowed<EndpointRevision, { state: EndpointState }>;

type Query<Args extends { where?: unknown; orderBy?: unknown; take?: unknown }> = Pick<
  Args,
  "where" | "orderBy" | "take"
>;

export function decodeEndpoint<Decoded extends SendingEndpoint = StoredEndpoint>(
  row: Record<Exclude<keyof NoInfer<Decoded>, "cutoffSeq">, unknown> & Pick<Endpoint, StateColumn | "cutoffSeq">,
): Decoded {
  const { status, disabledReason, deletedAt, ...kept } = row;
  return { ...kept, cutoffSeq: Number(row.cutoffSeq) } as unknown as Decoded;
}

export function isLive(endpoint: StoredEndpoint): endpoint is LiveEndpoint {
  return endpoint.state !== "deleted";
}

/** Deleted ones too, unless the query leaves them out. */
export async function readEndpoints(db: Tx, query: Query<Prisma.EndpointFindManyArgs>): Promise<StoredEndpoint[]> {
  return (await db.endpoint.findMany({ ...query, include: { health: true } })).map(decodeEndpoint<StoredEndpoint>);
}

/** For an id that another row refers to. */
export async function readEndpoint(db: Tx, id: string): Promise<StoredEndpoint> {
  return decodeEndpoint(await db.endpoint.findUniqueOrThrow({ where: { id }, include: { health: true } }));
}

/** A worker reads an endpoint for nearly every delivery to a quiet one, so it leaves out what it has no use for. */
const NOT_FOR_SENDING = {
  eventTypes: true,
  filter: true,
  description: true,
  createdAt: true,
  updatedAt: true,
} as const;
const HEALTH_FOR_SENDING = { failingSince: true, lastSuccess: true, lastCause: true } as const;

export type SendingEndpoint = Omit<StoredEndpoint, keyof typeof NOT_FOR_SENDING | "health"> & {
  health: Pick<StoredHealth, keyof typeof HEALTH_FOR_SENDING>;
};

export async function readEndpointsForSending(db: Tx, ids: string[]): Promise<SendingEndpoint[]> {
  const include = { health: { select: HEALTH_FOR_SENDING } };
  const rows = await db.endpoint.findMany({ where: { id: { in: ids } }, omit: NOT_FOR_SENDING, include });
  return rows.map(decodeEndpoint<SendingEndpoint>);
}

export async function readRevisions(
  db: Tx,
  query: Query<Prisma.EndpointRevisionFindManyArgs>,
): Promise<StoredRevision[]> {
  const rows = await db.endpointRevision.findMany({ ...query, omit: { status: true, disabledReason: true } });
  return rows as StoredRevision[];
}

/** The values that put an endpoint's row in a state. */
export function stateColumns(state: EndpointState): Partial<Pick<Endpoint, StateColumn>> {
  return state === "deleted" ? { deletedAt: new Date(databaseNow()) } : PUBLIC_STATUS[state];
}
