// The Next app, as a process of its own. It listens on a private socket, and ends when the server that forked it does.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import next from "next";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { isOwnFolder } from "./own-folder";

/** A socket's whole path may only be about 100 bytes long. */
const MAX_PARENT_BYTES = 70;

process.on("disconnect", () => process.exit());
// The server decides when this process ends: it may still be waiting for replies from it.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

let folder: string | undefined;
process.on("exit", removeFolder);

// The server in front applies the time limits.
const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 });
const app = next({
  dir: PACKAGE_ROOT,
  dev: process.env.NODE_ENV === "development",
  hostname: process.env.HOST,
  port: Number(process.env.PORT),
  httpServer: server,
});
await app.prepare();
server.on("request", app.getRequestHandler());
// The one thing that the server asks for is a new socket, when this one has been swept away.
process.on("message", listen);
await listen();

async function listen(): Promise<void> {
  // Requests that are under way go on.
  if (server.listening) server.close();
  removeFolder();
  mkdirSync(tmpdir(), { recursive: true });
  folder = mkdtempSync(join(Buffer.byteLength(tmpdir()) > MAX_PARENT_BYTES ? "/tmp" : tmpdir(), "hookwell-"));
  const socketPath = join(folder, "dashboard.sock");
  await once(server.listen(socketPath), "listening");
  process.send?.(socketPath);
}

function removeFolder(): void {
  if (folder && isOwnFolder(folder)) rmSync(folder, { recursive: true, force: true });
}
