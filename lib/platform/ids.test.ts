import { expect, onTestFinished, test, vi } from "vitest";
import { idFloor, idTime, newId } from "./ids";

test("ids rise and carry their time, even when the clock steps back", () => {
  const now = Date.now() + 1_000;
  const clock = vi.spyOn(Date, "now");
  onTestFinished(() => clock.mockRestore());
  const ids = [now, now, now - 500, now + 1].map((time) => {
    clock.mockReturnValue(time);
    return newId("evt");
  });
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(ids.map((id) => idTime(id).getTime() - now)).toEqual([0, 0, 0, 1]);
  expect(ids.map((id) => id >= idFloor("evt", now + 1))).toEqual([false, false, false, true]);
});

test("a floor outside the ids' range of time still sorts on the right side", () => {
  const id = newId("del");
  expect([idFloor("del", new Date("1900-01-01")) < id, idFloor("del", new Date("9999-01-01")) > id]).toEqual([
    true,
    true,
  ]);
});
