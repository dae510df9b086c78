import { connect, type Socket } from "node:net";
import { startRawReceiver } from "./receiver";

/** The network between a process and its database, with ways to break it. */
export interface DatabaseLink {
  /** The database's URL, by way of this link. */
  url: string;
  /** Closes every open connection. New ones work. */
  cut(): void;
  /** Closes every open connection, and each new one. */
  refuse(): void;
  /** Passes nothing on and closes nothing, like a pulled cable. */
  silence(): void;
  /** New connections work again. Those that met the silence stay silent, as after a failover. */
  mend(): void;
  close(): Promise<void>;
}

export async function startDatabaseLink(databaseUrl: string): Promise<DatabaseLink> {
  const { hostname, port } = new URL(databaseUrl);
  const working = new Map<Socket, Socket>();
  let state: "working" | "refusing" | "silent" = "working";
  const listener = await startRawReceiver((near) => {
    if (state === "refusing") return void near.destroy();
    if (state === "silent") return void near.resume();
    const far = connect({ host: hostname, port: Number(port || 5432), noDelay: true });
    working.set(near, far);
    near.setNoDelay().pipe(far).pipe(near);
    near.on("close", () => {
      working.delete(near);
      far.destroy();
    });
    far.on("error", () => working.has(near) && near.destroy());
  });
  function cut(): void {
    for (const near of listener.sockets) near.destroy();
  }
  return {
    url: Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${listener.port}` }).href,
    cut,
    refuse() {
      state = "refusing";
      cut();
    },
    silence() {
      state = "silent";
      for (const socket of [...working].flat()) socket.unpipe().resume();
      working.clear();
    },
    mend() {
      state = "working";
    },
    close: listener.close,
  };
}
