import type { Tx } from "@/lib/db/client";

/** Where a sweep left off. Each row is then looked at once, however long something keeps it. */
type Bookmark = `retention.${"events" | "payloads" | "previews" | "released"}`;

export async function readBookmark(tx: Tx, name: Bookmark): Promise<string | undefined> {
  return (await tx.bookmark.findUnique({ where: { name } }))?.value;
}

export async function moveBookmark(tx: Tx, name: Bookmark, value: string): Promise<void> {
  await tx.bookmark.upsert({ where: { name }, create: { name, value }, update: { value } });
}
