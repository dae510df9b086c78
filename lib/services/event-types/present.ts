import type { EventType as EventTypeRow } from "@/lib/db/client";
import type { EventType } from "@/lib/schemas/event";

export function presentEventType(row: Omit<EventTypeRow, "environment">): EventType {
  return {
    type: row.type,
    description: row.description,
    firesWhen: row.firesWhen,
    example: row.example === null ? null : JSON.parse(row.example),
    createdAt: row.createdAt.toISOString(),
  };
}
