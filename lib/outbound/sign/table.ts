import type { SignatureScheme } from "./signer";
import { standardWebhooks } from "./standard-webhooks";

/** A request is signed in each of these that its endpoint uses. Each needs a case in signers.test.ts. */
export const SIGNERS = {
  standardWebhooks,
} satisfies Record<string, SignatureScheme>;
