import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext } from "node:tls";
import type { Block } from "@/lib/domain/causes/error-codes";
import type { Outcome } from "@/lib/schemas/attempt";
import { runAttempt } from "./attempt";
import { Connections } from "./connect/connections";
import { type Destination, parseNetworks, permittedAddresses, type Remote, remoteOf } from "./connect/destination";
import { createLink } from "./connect/link";
import { createResolver, type Resolve } from "./connect/resolver";
import type { Message } from "./render";
import { reproduction } from "./reproduction";
import { prepareTarget, type Target, type TargetSpec } from "./target";

export type { Message, Resolve, Target, TargetSpec };

export interface Sender {
  /** Does everything that is the same for each of an endpoint's requests. */
  prepare(spec: TargetSpec): Target;
  /** Makes one signed request. A failure is an outcome; only a bug throws. */
  send(target: Target, message: Message): Promise<Outcome>;
  /** A shell script that sends the same kind of request, with a mask in place of each secret. */
  reproduce(spec: TargetSpec, message: Pick<Message, "event" | "format">): string;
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

export function createSender(options: SenderOptions): Sender {
  const { allowNetworks, resolve = createResolver(), ca } = options;
  const networks = parseNetworks(allowNetworks);
  const connections = new Connections();
  const resources = { options, networks, resolve, secureContext: createSecureContext({ ca }), connections };
  const linkTo = (spec: TargetSpec) => createLink(spec, resources);

  async function blockOn(remote: Remote): Promise<Block | null> {
    const addresses = isIP(remote.hostname)
      ? [remote.hostname]
      : await Promise.race([resolve(remote.hostname).catch(() => []), sleep(SAVE_LOOKUP_MS, [], { ref: false })]);
    if (addresses.length === 0) return remote.mayBePublic || remote.allowedNetworks.length > 0 ? null : "BLOCKED_HTTP";
    const permitted = permittedAddresses(remote, addresses);
    return typeof permitted === "string" ? permitted : null;
  }

  return {
    prepare: (spec) => prepareTarget(spec, linkTo),
    send: runAttempt,
    reproduce: (spec, message) => reproduction(spec, prepareTarget(spec, linkTo), message),
    async checkDestination(destination) {
      const block = await blockOn(remoteOf(destination, networks));
      return block && REFUSALS[block][destination.setByTenant ? "tenant" : "operator"];
    },
    withRules: (rules) => createSender({ ...rules, resolve }),
    close: async () => connections.close(),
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
