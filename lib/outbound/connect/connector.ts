import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
import type { SenderOptions } from "@/lib/outbound/sender";
import type { Failure, ShellPart } from "@/lib/outbound/stage";
import type { TargetSpec } from "@/lib/outbound/target";
import type { Dial } from "./dial";

/** A part in opening one endpoint's connections. Getting there and TLS are apart, so that connectors combine. */
export interface Connector {
  /** Endpoints share connections only if this is equal, so it must cover any credentials of a connection. */
  key: string;
  /** Opens a socket that leads to the receiver, before TLS. An error that it throws is judged as the receiver's. */
  openSocket?(dial: Dial): Promise<Socket | Failure>;
  /** The authorities to trust and the certificate to present, in place of the sender's. */
  secureContext?: SecureContext;
  reproduce?(): ShellPart;
}

/** A way to connect. It gives null for an endpoint that does not use it. */
export type ConnectionMethod = (spec: TargetSpec, options: SenderOptions) => Connector | null;
