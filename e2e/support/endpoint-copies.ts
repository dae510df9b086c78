import { Prisma } from "@/lib/db/client";

const COLUMNS = Object.values(Prisma.EndpointScalarFieldEnum)
  .filter((field) => field !== "state")
  .map((field) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`))
  .join(", ");

/** A statement that inserts the whole rows that `select` gives, but for `state`, which the database makes. */
export function insertEndpoints(select: string): string {
  return `INSERT INTO endpoint (${COLUMNS}) SELECT ${COLUMNS} FROM (${select}) copies`;
}
