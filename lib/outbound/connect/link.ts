import type { SecureContext } from "node:tls";
import type { SenderOptions } from "@/lib/outbound/sender";
import type { TargetSpec } from "@/lib/outbound/target";
import type { Connections } from "./connections";
import type { ConnectionMethod, Connector } from "./connector";
import { type Network, type Remote, remoteOf } from "./destination";
import type { Resolve } from "./resolver";
import { CONNECTORS } from "./table";

/** What all of a sender's links have in common. */
export interface SenderResources {
  options: SenderOptions;
  networks: Network[];
  resolve: Resolve;
  secureContext: SecureContext;
  connections: Connections;
}

/** All that it takes to get a connection for one URL, whether from the pool or new. */
export interface Link {
  remote: Remote;
  /** Links share connections only if their keys are equal. */
  key: string;
  connectors: Connector[];
  resources: SenderResources;
}

export type LinkTo = (spec: TargetSpec) => Link;

export function createLink(spec: TargetSpec, resources: SenderResources): Link {
  const remote = remoteOf(spec, resources.networks);
  const all = Object.values<ConnectionMethod>(CONNECTORS).map((method) => method(spec, resources.options));
  const key = JSON.stringify([remote.key, ...all.map((connector) => connector?.key)]);
  return { remote, key, connectors: all.filter((connector) => connector !== null), resources };
}
