import { z } from "zod";
import type { Actor } from "@/lib/schemas/actor";

const staffLabel = z.email();

/** Who made a change, as `reader` may know them. A tenant is told neither the staff's addresses nor the keys' names. */
export function namedFor({ tenant }: Actor, label: string): string {
  if (tenant === null || label === `${tenant} (portal)` || label === "Hookwell") return label;
  return staffLabel.safeParse(label).success ? "the sender's staff" : "an API key";
}
