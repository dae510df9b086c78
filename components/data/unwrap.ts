import type { Reply } from "@/lib/schemas/dashboard";
import { Refusal } from "@/lib/schemas/errors";

/** The data of a reply. Every failure becomes a `Refusal` with a message that can be shown. */
export async function unwrap<T>(request: Promise<Reply<T>>): Promise<T> {
  const reply = await request.catch(() => {
    throw new Refusal("service_unavailable", "Hookwell is out of reach. Check your connection and try again.");
  });
  if (!("error" in reply)) return reply.data;
  // The server sends a signed-out page on to sign in, and back afterwards.
  if (reply.error.code === "unauthorized") window.location.reload();
  throw new Refusal(reply.error.code, reply.error.message);
}
