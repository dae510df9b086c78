import { readPayloadText } from "@/lib/history/events/read";
import type { Context } from "@/lib/runtime/context";
import type { EventWithText } from "@/lib/schemas/event";
import { authorize } from "../access";
import { findEvent, presentEvent } from "./find";

export async function getEvent(ctx: Context, id: string): Promise<EventWithText> {
  authorize(ctx, "events.read");
  const event = await findEvent(ctx, id);
  const dataText = await readPayloadText(ctx.runtime.db, id);
  return { ...presentEvent(event), payloadAvailable: dataText !== null, dataText };
}
