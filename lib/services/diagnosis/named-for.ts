import { z } from "zod";
import type { Actor } from "@/lib/schemas/actor";

const staffLabel = z.email();

/** Who made a change, as `reader` may know them. Staff go by their email addresses, which a tenant is not told. */
export function namedFor(reader: Actor, label: string): string {
  return reader.tenant !== null && staffLabel.safeParse(label).success ? "the sender's staff" : label;
}
