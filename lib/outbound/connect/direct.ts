import type { ConnectionMethod, Connector } from "./connector";

const DIRECT: Connector = {
  key: "",
  openSocket: async (dial) => dial.connect(dial.remote, await dial.checkedAddresses()),
};

/** Straight to one of the receiver's addresses. */
export const direct: ConnectionMethod = () => DIRECT;
