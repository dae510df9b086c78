import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Visibility } from "@/lib/db/sql/visible";
import { readDeliveryPage } from "@/lib/history/deliveries/page";
import { idRange } from "@/lib/history/paging/id-range";
import { type Instance, startInstance } from "../support/instance";
import { type Cost, checkPlans, type PlanCase } from "./harness";
import { type SampleIds, seedLargeInstallation } from "./seed";

const LOOKUP: Cost = { rows: 20, pages: 60 };
const EVERYONE: Visibility = { environment: "live", tenant: null, seesSystemTenant: true };

let instance: Instance;
let ids: SampleIds;

beforeAll(async () => {
  instance = await startInstance();
  ids = await seedLargeInstallation(instance);
});
afterAll(() => instance.close());

const check = (planCase: PlanCase) => checkPlans(instance.runtime.settings, planCase);

describe("the harness", () => {
  it("objects when a statement of Prisma's loses its index", async () => {
    const run: PlanCase["run"] = ({ db }) =>
      readDeliveryPage(db, EVERYONE, { eventId: ids.event }, { range: idRange("del", {}), count: 51 });
    const given = "DROP INDEX finished_delivery_event_id_idx";
    await expect(check({ within: LOOKUP, run, given })).rejects.toThrow(
      /Too many rows.*Seq Scan of finished_delivery/s,
    );
    await check({ within: LOOKUP, run });
  });

  it("objects to a walk through an index that returns no rows", async () => {
    const run: PlanCase["run"] = ({ pool }) =>
      pool.query("SELECT FROM queued_delivery WHERE due_at = $1", [new Date(0)]);
    const given =
      "SET LOCAL enable_seqscan = off; CREATE INDEX ON queued_delivery (id, due_at); DROP INDEX queued_delivery_endpoint_id_background_due_at_idx";
    await expect(check({ within: LOOKUP, run, given })).rejects.toThrow(/^Too many pages/);
  });

  it("measures a write, applies it once, and leaves nothing of it behind", async () => {
    const where = "WHERE attempt_count = 0 AND tenant = 'tenant-1'";
    const count = async () => (await instance.runtime.pool.query(`SELECT FROM queued_delivery ${where}`)).rowCount;
    const before = await count();
    expect(before).toBeGreaterThan(0);
    const run: PlanCase["run"] = async ({ db }) => {
      expect(await db.$transaction((tx) => tx.$executeRawUnsafe(`DELETE FROM queued_delivery ${where}`))).toBe(before);
    };
    await expect(check({ within: LOOKUP, run })).rejects.toThrow(/^Too many rows/);
    expect(await count()).toBe(before);
  });

  it("objects to a case that measures nothing", async () => {
    await expect(check({ within: LOOKUP, run: ({ db }) => db.endpoint.count() })).rejects.toThrow("read no big table");
  });
});
