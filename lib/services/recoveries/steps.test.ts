import { expect, it } from "vitest";
import { planSteps } from "./steps";

const waiting = (eventId: string, replayed = false) => ({ id: `del_${eventId}`, eventId, replayed });

it("moves only the waiting deliveries that an older event must pass", () => {
  const { steps, nextPlace } = planSteps([{ eventId: "3" }], 100, [waiting("1"), waiting("2"), waiting("4")]);
  expect(steps.map(({ places }) => places)).toEqual([{ del_4: 103 }, { 3: 102 }]);
  expect(nextPlace).toBe(104);
});

it("puts a waiting replay where its event belongs, and keeps first deliveries in line whatever their ids say", () => {
  const { steps } = planSteps([{ eventId: "2" }], 100, [waiting("9"), waiting("4"), waiting("1", true)]);
  expect(steps.map(({ places }) => places)).toEqual([{ del_1: 100, del_9: 102, del_4: 103 }, { 2: 101 }]);
});
