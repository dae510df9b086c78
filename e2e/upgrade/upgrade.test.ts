import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { serverForTest } from "../process/helpers";
import { createDatabase } from "../support/database";
import { emptyDatabaseForTest, folderForTest, forThisTest } from "../support/for-test";
import { type Env, runHookwell, type Server } from "../support/process";
import { ask } from "./answers";
import { carryOn } from "./carry-on";
import { rebuildDataFolder, runningIn } from "./data-folder";
import { renewBackup, renewDump } from "./deadlines";
import { dumpedSequences, dumpedTables, inspecting, loadDump } from "./dump";
import { type Fixture, readFixtures } from "./fixture";
import { startReceiverAt } from "./receiver";
import { RESHAPED } from "./reshaped";
import { Visitor } from "./visitor";

/** The sign-in library requires this table, for features that Hookwell does not use. */
const NEVER_WRITTEN = ["auth_verification"];

/** Sending adds to these, and changes nothing in them. */
const HISTORY = ["event", "finished_delivery", "endpoint_revision", "audit_entry"];

/** Row `t` as JSON. Its numbers are text, because a bigint would be rounded on its way through JavaScript. */
const ROW = `(
  SELECT jsonb_object_agg(key, CASE jsonb_typeof(value) WHEN 'number' THEN to_jsonb(value::text) ELSE value END)
  FROM jsonb_each(to_jsonb(t)))`;

type Rows = Record<string, unknown[]>;

/** Leaves out every member that quotes the erased payload, since an upgrade removes those. */
function withoutEcho<T>(value: T, { backlog }: Fixture): T {
  const isEcho = (member: unknown) => typeof member === "string" && member.includes(backlog.erased.echoed);
  return JSON.parse(JSON.stringify(value, (_, member) => (isEcho(member) ? undefined : member)));
}

async function rowsOf(dump: string): Promise<Rows> {
  const database = await createDatabase({ empty: true });
  await loadDump(database.url, dump);
  return inspecting(database.url, async (client) => {
    const rows: Rows = {};
    // A restore applies the migrations anew, at its own time.
    for (const { name } of dumpedTables(dump).filter(({ name }) => name !== "hookwell_migration")) {
      rows[name] = (await client.query(`SELECT ${ROW} AS row FROM ${name} t`)).rows.map(({ row }) => row);
    }
    return rows;
  }).finally(database.drop);
}

async function urlOf(place: Env): Promise<string> {
  return place.DATABASE_URL ?? runningIn(place.HOOKWELL_DATA_DIR);
}

/** Every row must be there with every value that it had. It may have gained columns, and members in its JSON. */
async function expectRowsKept(place: Env, released: Rows, tables = Object.keys(released)): Promise<void> {
  const lostOrChanged = await inspecting(await urlOf(place), async (client) => {
    const found = [];
    for (const name of tables) {
      const missing = `
        SELECT '${name}' AS table, released FROM jsonb_array_elements($1) released
        WHERE NOT EXISTS (SELECT FROM (${RESHAPED[name] ?? `TABLE ${name}`}) t WHERE ${ROW} @> released)`;
      found.push(...(await client.query(missing, [JSON.stringify(released[name])])).rows);
    }
    return found;
  });
  expect(lostOrChanged).toEqual([]);
}

/** Order, cutoffs and claims rest on sequences that never go back. */
async function expectSequencesKept(place: Env, dump: string): Promise<void> {
  const sequences = dumpedSequences(dump);
  const kept = `
    SELECT name FROM json_to_recordset($1) AS released (name text, value bigint)
    WHERE pg_sequence_last_value(name::regclass) >= value`;
  const { rows } = await inspecting(await urlOf(place), (client) => client.query(kept, [JSON.stringify(sequences)]));
  expect(rows).toEqual(sequences.map(({ name }) => ({ name })));
}

/** The repeats come first, so the reads also show that none of them did its work again. */
async function expectSameAnswers({ api }: Server, fixture: Fixture): Promise<void> {
  for (const answer of withoutEcho(fixture.answers, fixture)) {
    const { status, body } = await ask(api, fixture.access.keys, answer);
    // An upgrade may leave entries of its own.
    if (answer.path.startsWith("/v1/audit-log") && status === 200) {
      body.data = body.data.filter(({ createdAt }: { createdAt: string }) => createdAt <= fixture.madeAt);
    }
    expect({ status, body }, answer.path).toMatchObject({ status: answer.status, body: answer.body });
  }
}

async function expectSameAccess({ url, api }: Server, { access, settings }: Fixture): Promise<void> {
  const tenantsOf = (events: { tenant: string }[]) => [...new Set(events.map(({ tenant }) => tenant))];
  const get = (path: string, key: string) => api("GET", path, undefined, { key });
  expect(tenantsOf((await get("/v1/events?limit=100", access.tenantKey)).body.data)).toEqual([access.tenant]);
  expect((await get("/v1/webhooks", access.tenantKey)).status).toBe(403);
  expect((await get("/v1/events", access.revokedKey)).status).toBe(401);

  const visitor = (cookie?: string) => new Visitor({ url, publicUrl: settings.HOOKWELL_PUBLIC_URL }, cookie);
  const { admin, lockedOut, invitation, passwordReset, portal } = access;
  const password = "a new long password";
  const staff: [Visitor, string][] = [
    [visitor(admin.cookie), admin.email],
    [await visitor().enter("/login", { email: admin.email, password: admin.password }), admin.email],
    [await visitor().enter(invitation.link, { password }), invitation.email],
    [await visitor().enter(passwordReset.link, { password }), passwordReset.email],
  ];
  for (const [user, email] of staff) expect(await user.page("/event-types")).toContain(email);
  expect(await visitor().submit("/login", { ...lockedOut })).toContain("Too many wrong passwords");
  for (const customer of [visitor(portal.cookie), await visitor().enter(portal.link)]) {
    const { data: page } = await (await customer.request("/api/read/endpointRows")).json();
    expect(tenantsOf(page.data)).toEqual([access.tenant]);
  }
}

describe.each(readFixtures())("what release $name wrote", { timeout: 180_000 }, (fixture) => {
  const ageMs = Date.now() - Date.parse(fixture.madeAt);
  const dump = renewDump(fixture.dump, ageMs);
  const secret = fixture.dataFolder.files.secret.trim();
  let rows: Rows;
  beforeAll(async () => {
    rows = withoutEcho(await rowsOf(dump), fixture);
  });

  async function restore(env: Env): Promise<void> {
    const backup = join(await folderForTest(), "backup");
    await renewBackup(fixture.backupFolder, backup, ageMs);
    expect(await runHookwell(["restore", backup], { env })).toMatchObject({ code: 0 });
  }

  /** Returns a server that does not send. */
  async function expectToOpenWhole(place: Env): Promise<Server> {
    const idle = await serverForTest({ env: { ...fixture.settings, ...place, HOOKWELL_DISPATCH: "off" } });
    await expectRowsKept(place, rows);
    await expectSequencesKept(place, dump);
    await expectSameAnswers(idle, fixture);
    const { eventId, echoed } = fixture.backlog.erased;
    expect(dump).toContain(echoed);
    const { text, body } = await idle.api("GET", `/v1/webhook-deliveries?eventId=${eventId}`);
    expect(body.data).not.toEqual([]);
    expect(text).not.toContain(echoed);
    return idle;
  }

  async function expectToCarryOn(place: Env): Promise<void> {
    const receiver = await forThisTest(startReceiverAt(fixture.receiverPort));
    const idle = await expectToOpenWhole(place);
    await expectSameAccess(idle, fixture);
    expect(await idle.stop()).toBe(0);

    const sending = await serverForTest({ env: { ...fixture.settings, ...place } });
    expect(await carryOn(sending.api, receiver, fixture)).toMatchObject(fixture.sent);
    await expectRowsKept(place, rows, HISTORY);
    expect(await sending.stop()).toBe(0);
    expect(idle.output() + sending.output()).not.toMatch(/"level":"(error|fatal)"/);
  }

  it("has rows in every table, and deliveries in every status", () => {
    const empty = dumpedTables(dump).filter(({ rows }) => rows === "");
    expect(empty.map(({ name }) => name)).toEqual(NEVER_WRITTEN);
    const listed = JSON.stringify(fixture.answers.filter(({ path }) => path.startsWith("/v1/webhook-deliveries?")));
    for (const status of ["pending", "delivering", "succeeded", "failed", "canceled"]) {
      expect(listed).toContain(`"status":"${status}"`);
    }
  });

  it("opens whole as a database, and sending carries on", async () => {
    const url = await emptyDatabaseForTest();
    await loadDump(url, dump);
    await expectToCarryOn({ DATABASE_URL: url, HOOKWELL_SECRET: secret });
  });

  it("opens whole as a data folder", async () => {
    const folder = await folderForTest();
    await rebuildDataFolder(folder, fixture.dataFolder, dump);
    await expectToOpenWhole({ HOOKWELL_DATA_DIR: folder });
  });

  it("opens whole as a backup restored to a new data folder, and sending carries on", async () => {
    const place = { HOOKWELL_DATA_DIR: await folderForTest() };
    await restore(place);
    await expectToCarryOn(place);
  });

  it("loses no row as a backup restored to an external PostgreSQL", async () => {
    const place = { DATABASE_URL: await emptyDatabaseForTest(), HOOKWELL_SECRET: secret };
    await restore(place);
    await expectRowsKept(place, rows);
  });
});
