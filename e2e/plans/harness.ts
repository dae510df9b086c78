// Measures how much of the big tables a piece of the product reads, from the plans of the statements that it sends.
// Rows and pages do not depend on the machine or its load, as time would.
import type { Client, QueryConfig, QueryResult } from "pg";
import { withConnection } from "@/lib/db/connection";
import type { Settings } from "@/lib/platform/settings";
import type { Runtime } from "@/lib/runtime/context";
import { createRuntime } from "@/lib/runtime/create";

/** The tables that grow with traffic. The others grow with the number of endpoints and event types. */
const BIG_TABLES = ["event", "queued_delivery", "finished_delivery", "attempt_total", "operation_item"];

const TRANSACTION_CONTROL = /^\s*(BEGIN|COMMIT|ROLLBACK|SET TRANSACTION)\b/i;
const HAS_A_PLAN = /^[\s(]*(SELECT|WITH|INSERT|UPDATE|DELETE|MERGE|VALUES|TABLE)\b/i;

/** Work done on the big tables. */
export interface Cost {
  /** Rows that scans returned or filtered out. A look-up that finds nothing counts as one. */
  rows: number;
  /** Pages that scans touched. Only these show a walk through an index whose entries do not match. */
  pages: number;
}

export interface PlanCase {
  /** The most that all of its statements may cost together. */
  within: Cost;
  /** SQL to run first. It is not measured, and is undone with the rest. */
  given?: string;
  /** The tables to measure, if not those that grow with traffic. */
  tables?: string[];
  run(runtime: Runtime): Promise<unknown>;
}

interface PlanNode {
  "Node Type": string;
  "Relation Name"?: string;
  "Index Name"?: string;
  "Parent Relationship"?: string;
  "Actual Loops": number;
  /** Row counts are averages for one loop. Page counts are totals, and include those of the node's children. */
  "Actual Rows": number;
  "Rows Removed by Filter"?: number;
  "Rows Removed by Index Recheck"?: number;
  "Shared Hit Blocks": number;
  "Shared Read Blocks": number;
  Plans?: PlanNode[];
}

interface Scan extends Cost {
  name: string;
}

interface Explained {
  text: string;
  scans: Scan[];
}

function total(costs: Cost[], measure: keyof Cost): number {
  return costs.reduce((sum, cost) => sum + cost[measure], 0);
}

function pagesOf(node: PlanNode): number {
  return node["Shared Hit Blocks"] + node["Shared Read Blocks"];
}

function bigScans(node: PlanNode, tables: string[]): Scan[] {
  const { "Node Type": type, "Relation Name": table = "", "Actual Loops": loops, Plans: children = [] } = node;
  const below = children.flatMap((child) => bigScans(child, tables));
  if (!type.endsWith("Scan") || !tables.includes(table) || loops === 0) return below;
  const removed = (node["Rows Removed by Filter"] ?? 0) + (node["Rows Removed by Index Recheck"] ?? 0);
  const subqueries = children.filter((child) => child["Parent Relationship"]?.endsWith("Plan"));
  const scan = {
    name: `${type} of ${node["Index Name"] ?? table}`,
    rows: Math.round(loops * Math.max(node["Actual Rows"] + removed, 1)),
    // A subquery may have run before the scan began, and then its pages are not among the scan's.
    pages: Math.max(
      subqueries.reduce((pages, child) => pages - pagesOf(child), pagesOf(node)),
      0,
    ),
  };
  return [scan, ...below];
}

/** `EXPLAIN ANALYZE` carries a statement out, so what it wrote is undone before the statement itself runs. */
async function explain(session: Client, { text, values }: QueryConfig, tables: string[]): Promise<Explained> {
  await session.query("SAVEPOINT explaining");
  const { rows } = await session.query<{ "QUERY PLAN": [{ Plan: PlanNode }] }>(
    `EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT JSON) ${text}`,
    values,
  );
  await session.query("ROLLBACK TO explaining; RELEASE explaining");
  return { text, scans: rows.flatMap((row) => bigScans(row["QUERY PLAN"][0].Plan, tables)) };
}

/** Hands `send` every statement of the runtime. Prisma's go through the same pool as the hand-written ones. */
function divertStatements({ pool }: Runtime, send: (query: QueryConfig) => Promise<QueryResult>): void {
  type Callback = (error: unknown, result?: QueryResult) => void;
  function query(statement: string | QueryConfig, values?: unknown[], callback?: Callback) {
    const config = typeof statement === "string" ? { text: statement } : statement;
    const sending = send({ ...config, values: values ?? config.values });
    return callback ? void sending.then((result) => callback(null, result), callback) : sending;
  }
  pool.on("connect", (client) => Object.assign(client, { query }));
}

/**
 * Runs a case in one transaction that is never committed, so each statement sees what the earlier ones wrote and
 * no other case does. The case's own transactions become part of that one.
 */
function explainCase(settings: Settings, { given, tables = BIG_TABLES, run }: PlanCase): Promise<Explained[]> {
  return withConnection(settings.databaseUrl, async (session) => {
    await session.query(`BEGIN; ${given ?? ""}`);
    const explained: Explained[] = [];
    const runtime = createRuntime(settings);
    let previous: Promise<unknown> = Promise.resolve();
    divertStatements(runtime, (query) => {
      const sending = previous.then(async () => {
        if (TRANSACTION_CONTROL.test(query.text)) return session.query("SELECT");
        if (HAS_A_PLAN.test(query.text)) explained.push(await explain(session, query, tables));
        return session.query(query);
      });
      previous = sending.catch(() => {});
      return sending;
    });
    try {
      await run(runtime);
    } finally {
      await runtime.close();
    }
    return explained;
  });
}

/** Throws, naming each statement and its scans, if the case costs more than it may or reads no big table at all. */
export async function checkPlans(settings: Settings, planCase: PlanCase): Promise<void> {
  const statements = (await explainCase(settings, planCase)).filter(({ scans }) => scans.length > 0);
  if (statements.length === 0) throw new Error("The case read no big table, so its bound says nothing");
  const scans = statements.flatMap((statement) => statement.scans);
  const { within } = planCase;
  const excesses = (["rows", "pages"] as const)
    .filter((measure) => total(scans, measure) > within[measure])
    .map((measure) => `Too many ${measure}: ${total(scans, measure)}, where ${within[measure]} are allowed.`);
  if (excesses.length === 0) return;
  const details = statements.flatMap(({ text, scans }) => [
    `\n${text.trim()}`,
    ...scans.map(({ name, rows, pages }) => `  -> ${name}: ${rows} rows, ${pages} pages`),
  ]);
  throw new Error([...excesses, ...details].join("\n"));
}
