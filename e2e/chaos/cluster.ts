import { randomBytes } from "node:crypto";
import { Pool } from "pg";
import { freePort } from "@/lib/platform/free-port";
import { apiCaller, type CallApi } from "../support/api";
import { type DatabaseLink, startDatabaseLink } from "../support/database-link";
import { type OwnPostgres, startOwnPostgres } from "../support/own-postgres";
import { type Command, type Env, spawnHookwell } from "../support/process";
import { until } from "../support/until";

const DURABILITY = ["fsync", "synchronous_commit", "full_page_writes"];
const ERROR_LOG_LINE = /^.*"level":"(?:error|fatal)".*$/gm;

/** One place in the cluster, filled by one process after another. */
export class Member {
  frozen = false;
  /** Errors that its past processes logged, and any exit that was not asked for or not clean. */
  readonly complaints: string[] = [];
  private command: Command | undefined;
  private ending = false;

  constructor(
    readonly role: "serve" | "worker",
    readonly link: DatabaseLink,
    private readonly env: Env,
    private readonly pool: Pool,
  ) {}

  async start(): Promise<void> {
    const command = spawnHookwell([this.role], { env: { ...this.env, DATABASE_URL: this.link.url } });
    this.command = command;
    this.ending = false;
    void command.exited.then((code) => {
      this.complaints.push(...(command.output().match(ERROR_LOG_LINE) ?? []));
      if (code || !this.ending)
        this.complaints.push(`${this.role} exited with ${code}: ${command.output().slice(-1_000)}`);
    });
    await command.printed(/is ready/);
  }

  async stop(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    this.ending = true;
    await this.command?.stop(signal);
  }

  setFrozen(frozen: boolean): void {
    this.frozen = frozen;
    this.command?.child.kill(frozen ? "SIGSTOP" : "SIGCONT");
  }

  /** The endpoints whose lanes the database says it holds. */
  async lanes(): Promise<string[]> {
    const { rows } = await this.pool.query(
      "SELECT endpoint_id FROM lane JOIN worker ON id = worker_id WHERE name LIKE '%:' || $1",
      [this.command?.child.pid],
    );
    return rows.map((row) => row.endpoint_id);
  }

  async reportsIn(): Promise<void> {
    const values = [this.command?.child.pid, new Date()];
    const seen = "SELECT FROM worker WHERE name LIKE '%:' || $1 AND seen_at > $2";
    await until("a heartbeat", async () => (await this.pool.query(seen, values)).rowCount);
  }
}

export interface Cluster {
  postgres: OwnPostgres;
  /** Straight to the database, past the links that faults break. */
  pool: Pool;
  api: CallApi;
  server: Member;
  workers: Member[];
  members: Member[];
  close(): Promise<void>;
}

/** One PostgreSQL, a server that also dispatches, and three workers. */
export async function startCluster(): Promise<Cluster> {
  const postgres = await startOwnPostgres();
  const pool = new Pool({ connectionString: postgres.url }).on("error", () => {});
  const env = {
    PORT: String(await freePort()),
    HOOKWELL_ROOT_KEY: `hw_live_${randomBytes(20).toString("hex")}`,
    HOOKWELL_SECRET: randomBytes(32).toString("hex"),
    HOOKWELL_ALLOW_NETWORKS: "127.0.0.0/8",
  };
  const member = async (role: Member["role"]) => new Member(role, await startDatabaseLink(postgres.url), env, pool);
  const server = await member("serve");
  const workers = [await member("worker"), await member("worker"), await member("worker")];
  const members = [server, ...workers];
  async function close(): Promise<void> {
    await Promise.all(members.map((member) => member.stop("SIGKILL").then(member.link.close)));
    await pool.end();
    await postgres.close();
  }

  try {
    const { rows } = await pool.query("SELECT FROM pg_settings WHERE name = ANY ($1) AND setting = 'on'", [DURABILITY]);
    if (rows.length < DURABILITY.length) throw new Error(`The run needs ${DURABILITY.join(", ")} on`);
    await Promise.all(members.map((member) => member.start()));
  } catch (error) {
    await close();
    throw error;
  }
  const api = apiCaller(`http://127.0.0.1:${env.PORT}`, env.HOOKWELL_ROOT_KEY);
  return { postgres, pool, api, server, workers, members, close };
}
