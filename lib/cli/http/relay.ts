import { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse, request as send } from "node:http";
import { pipeline } from "node:stream";
import { callerHeaders, type ProxySettings } from "@/lib/platform/client-address";

/** These describe one connection. Transfer-Encoding is passed on, since Node frames the body by it. */
const HOP_BY_HOP = new Set(["connection", "keep-alive", "upgrade", "expect", "te", "trailer"]);

/** Passes a request to the server on a Unix socket, and its reply back. Rejects if no reply begins. */
export function relay(
  socketPath: string,
  request: IncomingMessage,
  response: ServerResponse,
  settings: ProxySettings,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const headers = { ...endToEnd(request.headers), ...callerHeaders(request, settings) };
    const onward = send({ socketPath, method: request.method, path: request.url, headers }, (reply) => {
      pipeline(reply, response.writeHead(reply.statusCode ?? 502, endToEnd(reply.headers)), () => {});
      resolve();
    });
    response.on("close", () => onward.destroy());
    request.pipe(onward.on("error", reject));
  });
}

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.has(name)));
}
