import { Webhook } from "standardwebhooks";
import type { Behaviour, DemoReply } from "./receivers";

export const ACCEPTED: DemoReply = { status: 200, body: '{"received":true}' };

export function page(status: number, title: string, text = ""): DemoReply {
  const body = `<html><head><title>${title}</title></head><body><h1>${title}</h1>${text}</body></html>`;
  return { status, body, headers: { "content-type": "text/html" } };
}

export function problem(status: number, error: string): DemoReply {
  return { status, body: JSON.stringify({ error }), headers: { "content-type": "application/json" } };
}

export function redirect(status: number, location: string): DemoReply {
  return { status, headers: { location } };
}

/** Checks the signature with the stock library, after `read` has had its way with the body. */
export function verifying(secret: string, read = (body: Buffer) => body.toString()): Behaviour {
  const webhook = new Webhook(secret);
  return ({ body, headers }) => {
    try {
      webhook.verify(read(body), headers);
      return ACCEPTED;
    } catch {
      return problem(401, "Invalid signature");
    }
  };
}

/** Works, then is down for `downSeconds` of every `cycleSeconds`, like an app that is deployed too often. */
export function flapping(cycleSeconds: number, downSeconds: number): Behaviour {
  const startedAt = Date.now();
  return ({ index }) => {
    const down = ((Date.now() - startedAt) / 1000) % cycleSeconds > cycleSeconds - downSeconds;
    return down || index % 7 === 3 ? page(502, "502 Bad Gateway", "<hr>nginx") : ACCEPTED;
  };
}

/** Accepts its first requests, and then breaks for good. */
export function breaking(after: number, failure: ReturnType<Behaviour>): Behaviour {
  return ({ index }) => (index < after ? ACCEPTED : failure);
}

/** Is down once its first requests are through, and comes back after a while: something to recover from. */
export function outage(after: number, seconds: number): Behaviour {
  let endsAt: number | undefined;
  return ({ index }) => {
    if (index < after) return ACCEPTED;
    endsAt ??= Date.now() + seconds * 1000;
    return Date.now() < endsAt ? page(503, "503 Service Temporarily Unavailable") : ACCEPTED;
  };
}
