import { expect, onTestFinished, test, vi } from "vitest";
import { noteDatabaseTime } from "./clock";
import { idFloor, idTime, newId } from "./ids";

/** One id at each of these readings of the database's clock. */
function idsAt(times: number[]): string[] {
  const stopped = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => stopped.mockRestore());
  return times.map((time) => {
    noteDatabaseTime(time, 0);
    return newId("evt");
  });
}

test("ids rise and carry their time, even when the clock steps back a little", () => {
  const now = Date.now() + 1_000;
  const ids = idsAt([now, now, now - 500, now + 1]);
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(ids.map((id) => idTime(id).getTime() - now)).toEqual([0, 0, 0, 1]);
  expect(ids.map((id) => id >= idFloor("evt", now + 1))).toEqual([false, false, false, true]);
});

test("ids follow a clock that is put back a long way, and stay unique", () => {
  const now = Date.now() + 10_000;
  const times = [now, now + 3_600_000, now, now];
  const ids = idsAt(times);
  expect(ids.map((id) => idTime(id).getTime())).toEqual(times);
  expect(new Set(ids).size).toBe(4);
});

test("a floor outside the ids' range of time still sorts on the right side", () => {
  const id = newId("del");
  expect([idFloor("del", new Date("1900-01-01")) < id, idFloor("del", new Date("9999-01-01")) > id]).toEqual([
    true,
    true,
  ]);
});
