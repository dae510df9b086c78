/** Connection trouble, exhausted resources, a shutdown, a canceled statement, or a server that turned read-only. */
const AWAY_SQL_STATE = /^(08|53|57|25006|25P03)/;
const AWAY_CODES = /^(E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_AGAIN|NOENT|MFILE)|P10(01|02|08|17)$|P20(24|28|37)$)/;
/** pg gives these errors no code. */
const AWAY_MESSAGES =
  /^(Connection terminated|timeout exceeded when trying to connect|timeout expired|Query read timeout|Client has encountered a connection error|Client was closed|Cannot use a pool after)/;
const AWAY_ADAPTER_KINDS = ["DatabaseNotReachable", "ConnectionClosed", "SocketTimeout", "TooManyConnections"];

interface Layer {
  code?: unknown;
  originalCode?: unknown;
  kind?: unknown;
  message?: unknown;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** Prisma wraps the adapter's error, which wraps pg's. */
function layers(error: unknown): Layer[] {
  if (typeof error !== "object" || error === null) return [];
  const layer: Layer = error;
  return [layer, ...layers(layer.meta?.driverAdapterError ?? layer.cause)];
}

function codes(error: unknown): string[] {
  return layers(error).flatMap((layer) => [layer.code, layer.originalCode].filter((code) => typeof code === "string"));
}

/** True when trying again later may work. The statement may or may not have been committed. */
export function isDatabaseAway(error: unknown): boolean {
  return (
    codes(error).some((code) => AWAY_SQL_STATE.test(code) || AWAY_CODES.test(code)) ||
    layers(error).some(
      ({ kind, message }) => AWAY_ADAPTER_KINDS.includes(String(kind)) || AWAY_MESSAGES.test(String(message)),
    )
  );
}

export function hasSqlState(error: unknown, state: string): boolean {
  return codes(error).includes(state);
}

export function isDiskFull(error: unknown): boolean {
  return hasSqlState(error, "53100");
}

/** What is wrong with the database, in words that anyone may be shown. */
export function describeOutage(error: unknown): string {
  if (isDiskFull(error)) return "The database's disk is full";
  if (hasSqlState(error, "25006")) return "The database is read-only";
  return isDatabaseAway(error) ? "The database is out of reach" : "The database is not usable";
}
