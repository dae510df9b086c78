import type { Prisma } from "@/lib/db/client";
import type { Actor } from "@/lib/schemas/actor";
import { visibleTo } from "../access";

/** The root key makes keys for both environments, so it also lists and revokes them in both. */
export function keysManagedBy(actor: Actor): Prisma.ApiKeyWhereInput {
  return actor.kind === "root" ? {} : visibleTo(actor);
}
