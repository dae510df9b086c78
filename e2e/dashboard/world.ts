import { randomBytes } from "node:crypto";
import type { Instance } from "@/e2e/support/instance";
import type { Environment } from "@/lib/schemas/actor";
import { listDeliveries } from "@/lib/services/deliveries/list";
import { createEndpoint } from "@/lib/services/endpoints/create";
import { publishEvent } from "@/lib/services/events/publish";
import { createKey } from "@/lib/services/keys/create";
import { startRecovery } from "@/lib/services/recoveries/start";
import { insertUser } from "@/lib/services/users/credentials";
import { inviteUser } from "@/lib/services/users/invite";

/** One tenant with one of everything that the dashboard can show or change. */
export interface World {
  tenant: string;
  url: string;
  /** In its endpoint's description and URL, its event's type, reference and data, and its key's name. */
  mark: string;
  secrets: string[];
  endpoint: string;
  event: string;
  failed: string;
  pending: string;
  recovery: string;
  key: string;
  user: string;
  invited: string;
}

export const LONG_AGO = "2020-01-01";

const random = () => randomBytes(6).toString("hex");

/** The receiver at `url` must refuse everything. */
export async function createWorld(
  app: Instance,
  url: string,
  { tenant = `tenant-${random()}`, environment = "live" }: { tenant?: string; environment?: Environment } = {},
): Promise<World> {
  const ctx = app.context({ environment });
  const [mark, password, token, header] = [`m${random()}`, random(), random(), random()];
  const endpoint = await createEndpoint(ctx, {
    tenant,
    url: `${url.replace("//", `//user:${password}@`)}/${mark}?token=${token}`,
    description: mark,
    headers: { "x-key": header },
    retryPolicy: { delaysSeconds: [] },
  });
  const waiting = await createEndpoint(ctx, { tenant, url: `${url}/${mark}`, retryPolicy: { delaysSeconds: [3600] } });
  const body = JSON.stringify({ tenant, type: `type.${mark}`, reference: mark, data: { mark } });
  const event = await publishEvent(ctx, Buffer.from(body));
  await app.dispatch();
  const deliveryTo = async (webhookId: string) => (await listDeliveries(ctx, { webhookId })).data[0]?.id ?? "";
  const recovery = await startRecovery(ctx, waiting.id, { since: LONG_AGO, include: ["missed"] });
  const key = await createKey(ctx, { name: mark, tenant, scopes: ["admin"] });
  const user = await insertUser(app.runtime.db, { email: `${random()}@example.com`, role: "support" }, "no password");
  const invited = `${random()}@example.com`;
  await inviteUser(ctx, { email: invited, role: "support" });
  return {
    tenant,
    url,
    mark,
    secrets: [endpoint.secret.slice("whsec_".length), btoa(`user:${password}`), password, token, header, key.key],
    endpoint: endpoint.id,
    event: event.id,
    failed: await deliveryTo(endpoint.id),
    pending: await deliveryTo(waiting.id),
    recovery: "id" in recovery ? recovery.id : "",
    key: key.id,
    user: user.id,
    invited,
  };
}
