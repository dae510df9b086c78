import { rootCertificates } from "node:tls";
import { EXTRA_AUTHORITIES, includesOwnAuthorities } from "@/lib/platform/extra-authorities";
import type { Settings } from "@/lib/platform/settings";
import type { Runtime } from "@/lib/runtime/context";

/** The settings that decide what a worker sends and how that ends. Every worker takes them from the latest server. */
export interface SendingSettings extends Pick<Settings, "allowNetworks" | "publicUrl"> {
  extraAuthorities: string;
}

export const SENDING_COLUMNS = `
  allow_networks AS "allowNetworks", extra_authorities AS "extraAuthorities", public_url AS "publicUrl"`;

const READ = `SELECT revision, ${SENDING_COLUMNS} FROM installation WHERE revision NOT IN (0, $1)`;
const READ_TIMEOUT_MS = 3_000;
const DROPS_AUTHORITIES =
  "Authorities in this process's NODE_EXTRA_CA_CERTS are not trusted, as the server that started last lacks them. " +
  "Deliveries to receivers that rely on them will fail. Set NODE_EXTRA_CA_CERTS for the server, and restart it";

export function ownSendingSettings({ allowNetworks, publicUrl }: Settings): SendingSettings {
  return { allowNetworks, publicUrl, extraAuthorities: EXTRA_AUTHORITIES };
}

/** The variables under which an attempt could end one way with `one`, and another way with `other`. */
export function outcomeDifferences(one: SendingSettings, other: SendingSettings): string[] {
  const sameNetworks = String(one.allowNetworks.toSorted()) === String(other.allowNetworks.toSorted());
  return [
    ...(sameNetworks ? [] : ["HOOKWELL_ALLOW_NETWORKS"]),
    ...(one.extraAuthorities === other.extraAuthorities ? [] : ["NODE_EXTRA_CA_CERTS"]),
  ];
}

/** Returns a function that reads the stored settings. It gives null if there are none, or none that are new to it. */
export function createSendingSettingsReader({ pool }: Runtime): () => Promise<SendingSettings | null> {
  let known: (SendingSettings & { revision: number }) | undefined;
  return async () => {
    const last = known;
    const query = { text: READ, values: [last?.revision ?? 0], query_timeout: READ_TIMEOUT_MS };
    const [stored] = (await pool.query<NonNullable<typeof known>>(query)).rows;
    if (!stored) return null;
    known = stored;
    return last?.publicUrl === stored.publicUrl && outcomeDifferences(last, stored).length === 0 ? null : stored;
  };
}

/** The runtime as it would be with these settings. Closing it closes only what it does not share. */
export function withSendingSettings(runtime: Runtime, sending: SendingSettings): Runtime {
  const { allowNetworks, publicUrl, extraAuthorities } = sending;
  const shared = { ...runtime, settings: { ...runtime.settings, allowNetworks, publicUrl }, close: async () => {} };
  if (outcomeDifferences(ownSendingSettings(runtime.settings), sending).length === 0) return shared;
  if (!includesOwnAuthorities(extraAuthorities)) runtime.log.warn(DROPS_AUTHORITIES);
  const ca = extraAuthorities === EXTRA_AUTHORITIES ? undefined : [...rootCertificates, extraAuthorities].join("\n");
  const sender = runtime.sender.withRules({ allowNetworks, ca });
  return { ...shared, sender, close: sender.close };
}
