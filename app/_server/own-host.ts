import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { callerHeaders } from "@/lib/platform/client-address";
import { HANDED_OVER_SETTINGS } from "@/lib/platform/settings";
import { checkedSettings, hostSettings } from "@/lib/runtime/next-host";
import { isRefusal } from "@/lib/schemas/errors";

/** On a host that runs only the Next app, does what `hookwell serve` does in front of it. */
export async function startOwnHost(): Promise<void> {
  if (process.env[HANDED_OVER_SETTINGS]) return;
  const checked = checkedSettings().catch((error: unknown) => {
    // A database that is away is tried again by each request.
    if (isRefusal(error)) process.exit(1);
  });
  try {
    const settings = hostSettings();
    // Next shows an app no socket, and passes on any X-Forwarded-For. Node announces each request before Next sees it.
    subscribe("http.server.request.start", (message) => {
      const { request } = message as { request: IncomingMessage };
      Object.assign(request.headers, callerHeaders(request, settings));
    });
  } finally {
    await checked;
  }
}
