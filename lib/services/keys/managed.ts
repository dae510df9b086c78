import type { Prisma } from "@/lib/db/client";
import { visibleTo } from "@/lib/db/sql/visible";
import type { Actor } from "@/lib/schemas/actor";

/** The root key makes keys for both environments, so it also lists and revokes them in both. */
export function keysManagedBy(actor: Actor): Prisma.ApiKeyWhereInput {
  return actor.kind === "root" ? {} : visibleTo(actor);
}
