import { z } from "zod";
import type { Environment } from "./actor";
import { type Cause, causeSchema } from "./attempt";
import { eventTypeNameSchema, idSchema, limitSchema, safeText, tenantSchema, timeSchema } from "./common";
import { type Health, healthSchema } from "./diagnosis";

export const RANGES = ["15m", "1h", "6h", "24h", "7d", "30d"] as const;
export type Range = (typeof RANGES)[number];

export const RANGE_SECONDS: Record<Range, number> = {
  "15m": 900,
  "1h": 3_600,
  "6h": 21_600,
  "24h": 86_400,
  "7d": 604_800,
  "30d": 2_592_000,
};

export const RANGE_LABELS: Record<Range, string> = {
  "15m": "Last 15 minutes",
  "1h": "Last hour",
  "6h": "Last 6 hours",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
};

/** Without a range, the shortest one that shows everything so far is used, up to 24 hours. */
const range = z.enum(RANGES).nullish();
const searchText = safeText(4_096).trim();

export const overviewQuerySchema = z.strictObject({ range });

export const seriesQuerySchema = z.strictObject({
  range,
  /** `from` and `to` take the place of `range`. */
  from: timeSchema.nullish(),
  to: timeSchema.nullish(),
  webhookId: idSchema.nullish(),
  tenant: tenantSchema.nullish(),
  eventType: eventTypeNameSchema.nullish(),
  cause: causeSchema.nullish(),
});

export const endpointRowsQuerySchema = z.strictObject({
  search: searchText.nullish(),
  health: healthSchema.nullish(),
  tenant: tenantSchema.nullish(),
  range,
  cursor: idSchema.nullish(),
  limit: limitSchema.unwrap().default(50),
});

export const searchQuerySchema = z.strictObject({ text: searchText });

export interface Tally {
  succeeded: number;
  failed: number;
  /** Null without attempts. */
  averageMs: number | null;
  slowestMs: number | null;
}

export interface Bucket extends Tally {
  /** The bucket's start, in milliseconds since the epoch. */
  at: number;
}

/** Attempts over time, with no bucket left out. */
export interface Series {
  /** The range that was used, or null for `from` and `to`. */
  range: Range | null;
  stepSeconds: number;
  buckets: Bucket[];
  total: Tally & { /** From 0 to 1. */ successRate: number | null };
}

export interface EndpointRow {
  id: string;
  url: string;
  description: string;
  tenant: string;
  externalId: string | null;
  eventTypes: string[];
  status: "enabled" | "disabled";
  disabledReason: "manual" | "auto" | null;
  health: Health;
  failingSince: string | null;
  lastSuccessAt: string | null;
  lastCause: Cause | null;
  activity: Series;
}

export interface EndpointRows {
  data: EndpointRow[];
  nextCursor: string | null;
  /** How many endpoints of each health match the search, whatever the health filter. */
  counts: Record<Health, number>;
}

export interface Backlog {
  /** Unfinished deliveries. Counting stops early on a long queue, which sets `capped`. */
  count: number;
  capped: boolean;
  /** How late the most overdue delivery is. One that is paused or held back on purpose is not late. */
  overdueSeconds: number | null;
  /** The same, among the endpoints that no living worker is sending to. */
  unattendedSeconds: number | null;
}

export interface WorkerRow {
  id: string;
  name: string;
  kind: string;
  inFlight: number;
  /** The endpoints it is sending to. */
  lanes: number;
  startedAt: string;
  seenAt: string;
  alive: boolean;
}

export interface CommonFailure {
  cause: Cause;
  title: string;
  fix: string;
  count: number;
  /** Of all failed attempts in the range, from 0 to 1. */
  share: number;
  lastSeenAt: string;
}

/** The answer to "Is it us?". */
export interface Verdict {
  kind: "quiet" | "clear" | "isolated" | "widespread" | "behind";
  title: string;
  evidence: string[];
}

export interface Overview {
  series: Series;
  backlog: Backlog;
  /** Null for a tenant, who is told nothing of the installation. */
  workers: { list: WorkerRow[]; keepingUp: boolean } | null;
  verdict: Verdict;
  endpointCounts: Record<Health, number>;
  /** Failing, disabled automatically or degraded, worst first. */
  attention: EndpointRow[];
  failures: CommonFailure[];
}

export interface SearchHit {
  kind: "endpoint" | "delivery" | "event" | "tenant";
  /** A tenant's id is its name. */
  id: string;
  environment: Environment;
  title: string;
  detail: string;
  /** Of an endpoint. */
  health?: Health;
  /** Of an event or a delivery. */
  createdAt?: string;
}
