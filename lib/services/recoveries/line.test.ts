import { expect, it } from "vitest";
import { givePlaces, lineItems, lowestOf } from "./line";
import type { RecoveryItem, WorkCursor } from "./stored";

const waiting = (eventId: string, replayed = false) => ({ deliveryId: `del_${eventId}`, eventId, replayed });

/** The places that the two passes give, below 104, when the line and the items are read one at a time. */
function place(eventIds: string[], line: ReturnType<typeof waiting>[]) {
  const items: RecoveryItem[] = eventIds.map((id) => ({ key: id, action: "queue", targetId: id }));
  let lowestKey = lowestOf(null, eventIds);
  let earliest: string | null = null;
  for (const delivery of line.map((one, seq) => ({ ...one, seq })).reverse()) {
    const page = lineItems([delivery], earliest);
    items.push(...page.items);
    earliest = page.earliest;
    lowestKey = lowestOf(lowestKey, page.displacing);
  }
  items.sort((a, b) => (a.key < b.key ? -1 : 1));

  let order: WorkCursor["order"] = { lowestKey: lowestKey ?? "", place: 104 };
  return (["move", "queue"] as const).map((pass) => {
    const places = {};
    for (const item of pass === "move" ? items.toReversed() : items) {
      const given = givePlaces([item], { pass, after: null, order });
      Object.assign(places, given.places);
      order = given.order;
    }
    return places;
  });
}

it("moves only the waiting deliveries that an older event must pass", () => {
  expect(place(["3"], [waiting("1"), waiting("2"), waiting("4")])).toEqual([{ del_4: 103 }, { 3: 102 }]);
});

it("puts a waiting replay where its event belongs, and keeps first deliveries in line whatever their ids say", () => {
  expect(place(["2"], [waiting("9"), waiting("4"), waiting("1", true)])).toEqual([
    { del_1: 100, del_9: 102, del_4: 103 },
    { 2: 101 },
  ]);
});
