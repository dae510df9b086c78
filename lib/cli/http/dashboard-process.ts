// The Next app, as a process of its own. It listens on a private socket, and ends when the server that forked it does.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import next from "next";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

process.on("disconnect", () => process.exit());
// The server decides when this process ends: it may still be waiting for replies from it.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});

const folder = mkdtempSync(join(tmpdir(), "hookwell-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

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
const socketPath = join(folder, "dashboard.sock");
await once(server.on("request", app.getRequestHandler()).listen(socketPath), "listening");
process.send?.(socketPath);
