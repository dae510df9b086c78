import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext } from "node:tls";
import type { Block } from "@/lib/domain/causes/error-codes";
import type { Outcome } from "@/lib/schemas/attempt";
import { Connections } from "./connect/connections";
import { type Destination, parseNetworks, permittedAddresses, type Route, routeTo } from "./connect/destination";
import { Exchange, type Transport } from "./connect/exchange";
import { createResolver, type Resolve } from "./connect/resolver";
import type { Message } from "./sign/request";
import { prepareTarget, type Target, type TargetSpec } from "./target";

export type { Message, Resolve, Target, TargetSpec };

export interface Sender {
  /** Does everything that is the same for each of an endpoint's requests. */
  prepare(spec: TargetSpec): Target;
  /** Makes one signed request. A failure is an outcome, not a rejection. */
  send(target: Target, message: Message): Promise<Outcome>;
  /** Why a URL may not be saved, or null if it may. */
  checkDestination(destination: Destination): Promise<string | null>;
  /** Another sender, which resolves names as this one does and shares no connection with it. */
  withRules(rules: Omit<SenderOptions, "resolve">): Sender;
  close(): Promise<void>;
}

export interface SenderOptions {
  allowNetworks: readonly string[];
  resolve?: Resolve;
  /** Certificate authorities to trust in place of Node's. */
  ca?: string;
}

/** A name that takes longer than this counts as one that does not resolve yet. */
const SAVE_LOOKUP_MS = 3_000;

export function createSender({ allowNetworks, resolve = createResolver(), ca }: SenderOptions): Sender {
  const networks = parseNetworks(allowNetworks);
  const transport: Transport = { resolve, secureContext: createSecureContext({ ca }), connections: new Connections() };

  async function blockOn(route: Route): Promise<Block | null> {
    const addresses = isIP(route.hostname)
      ? [route.hostname]
      : await Promise.race([resolve(route.hostname).catch(() => []), sleep(SAVE_LOOKUP_MS, [], { ref: false })]);
    if (addresses.length === 0) return route.mayBePublic || route.allowedNetworks.length > 0 ? null : "BLOCKED_HTTP";
    const permitted = permittedAddresses(route, addresses);
    return typeof permitted === "string" ? permitted : null;
  }

  return {
    prepare: (spec) => prepareTarget(spec, routeTo(spec, networks)),
    send: (target, message) => new Promise((done) => new Exchange(transport, target, message, done).start()),
    async checkDestination(destination) {
      const block = await blockOn(routeTo(destination, networks));
      return block && REFUSALS[block][destination.setByTenant ? "tenant" : "operator"];
    },
    withRules: (rules) => createSender({ ...rules, resolve }),
    close: async () => transport.connections.close(),
  };
}

const REFUSALS: Record<Block, { operator: string; tenant: string }> = {
  BLOCKED_ADDRESS: {
    operator:
      "url leads to an address that is not public. Use a public one, or add its network to HOOKWELL_ALLOW_NETWORKS (127.0.0.0/8 for this machine).",
    tenant:
      "url leads to an address that is not public. Use a public one: HOOKWELL_ALLOW_NETWORKS does not apply to a URL that a tenant sets.",
  },
  BLOCKED_HTTP: {
    operator:
      "url is plain http://. Use https://, set allowHttp, or add the receiver's network to HOOKWELL_ALLOW_NETWORKS.",
    tenant: "url is plain http://. Use https://: allowHttp does not apply to a URL that a tenant sets.",
  },
};
