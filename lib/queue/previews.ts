import { Prisma, type Tx } from "@/lib/db/client";

/**
 * The JSON text of an attempt, or of a list of them, with no preview. A receiver may echo the payload, so previews go
 * when it goes. Inside a JSON string every quote is escaped, so the pattern can match only the member itself.
 */
export function withoutPreviews(json: string): string {
  return String.raw`regexp_replace(${json}, $$"preview":"([^"\\]|\\.)*"$$, '"preview":null', 'g')`;
}

/** Removes the previews of the finished deliveries that match `where`. */
export async function removePreviews(tx: Tx, where: Prisma.Sql): Promise<void> {
  await tx.$executeRaw`
    UPDATE finished_delivery SET attempts = ${Prisma.raw(withoutPreviews("attempts::text"))}::json
    WHERE ${where} AND strpos(attempts::text, '"preview":"') > 0`;
}
