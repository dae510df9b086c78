import { timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { answerWith } from "@/app/_server/mounted-api";
import { failureReply, jsonReply } from "@/lib/api/replies";
import { keyDigest } from "@/lib/platform/key-digest";
import type { Runtime } from "@/lib/runtime/context";
import { Refusal } from "@/lib/schemas/errors";
import { validate } from "@/lib/services/validate";
import { runUntilIdle } from "@/lib/worker/worker";

const SECONDS_RULE = "must be a number of seconds above 0 and at most 900";
const querySchema = z.strictObject({
  maxSeconds: z.coerce.number(SECONDS_RULE).positive(SECONDS_RULE).max(900, SECONDS_RULE).default(25),
});

function holdsSecret(request: Request, secret: string | null): boolean {
  const [, given] = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
  if (!secret || !given) return false;
  return timingSafeEqual(Buffer.from(keyDigest(given)), Buffer.from(keyDigest(secret)));
}

/** The worker route: lets a scheduler do the sending where no process can stay running. */
async function dispatch(runtime: Runtime, request: Request): Promise<Response> {
  try {
    if (!holdsSecret(request, runtime.settings.cronSecret)) {
      throw new Refusal("unauthorized", "Set CRON_SECRET on the server, and send it as Authorization: Bearer …");
    }
    const query = validate(querySchema, Object.fromEntries(new URL(request.url).searchParams));
    return jsonReply(200, JSON.stringify(await runUntilIdle(runtime, query)));
  } catch (error) {
    return failureReply(error, runtime.log);
  }
}

const answer = (request: Request) => answerWith((runtime) => dispatch(runtime, request));

export { answer as GET, answer as POST };
