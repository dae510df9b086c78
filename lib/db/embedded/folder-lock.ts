import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";

/** Relative to the working directory, because a socket's path may only be about 100 bytes long. */
const SOCKET = "supervisor.sock";

/**
 * Locks the working directory with a listening socket, which the kernel frees however its process ends.
 * Returns `null` if this process now holds the lock, or else the port of the holder's database.
 * A holder whose database is starting or stopping keeps the caller waiting until that is over.
 */
export async function lockFolder(portWhenReady: () => Promise<number>): Promise<number | null> {
  for (;;) {
    const server = createServer((caller) => {
      caller.on("error", () => {});
      void portWhenReady().then((port) => caller.end(String(port)));
    });
    try {
      await once(server.listen(SOCKET), "listening");
      process.on("exit", () => server.close());
      return null;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    }
    const answer = await text(connect(SOCKET)).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "ECONNREFUSED") rmSync(SOCKET, { force: true });
      else if (error.code !== "ECONNRESET" && error.code !== "ENOENT") throw error;
    });
    if (answer) return Number(answer);
  }
}
