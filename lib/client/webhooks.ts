import type { z } from "zod";
import type { Page } from "@/lib/schemas/common";
import type { Delivery, EndpointDeliveryQuery } from "@/lib/schemas/delivery";
import type { Diagnosis, diagnosisQuerySchema, PingResult } from "@/lib/schemas/diagnosis";
import type {
  CreatedEndpoint,
  CreateEndpointInput,
  Endpoint,
  ListEndpointsInput,
  RevealedSecret,
  RotatedSecret,
  RotateSecretInput,
  UpdateEndpointInput,
} from "@/lib/schemas/endpoint";
import type { Recovery, RecoveryInput, RecoveryPreview } from "@/lib/schemas/recovery";
import { type Friendly, type Idempotent, path, Resource } from "./resource";

interface Target {
  webhookId: string;
}

type RecoverInput = Target & Friendly<RecoveryInput> & Idempotent;

export class Webhooks extends Resource {
  create(endpoint: CreateEndpointInput & Idempotent): Promise<CreatedEndpoint> {
    return this.post("/v1/webhooks", endpoint);
  }

  list(query?: Friendly<ListEndpointsInput>): Promise<Page<Endpoint>> {
    return this.page("/v1/webhooks", query);
  }

  retrieve(id: string): Promise<{ data: Endpoint }> {
    return this.read(path`/v1/webhooks/${id}`);
  }

  /** Omitted fields keep their values. `status` pauses and resumes. */
  update({ webhookId, ...body }: Target & UpdateEndpointInput): Promise<Endpoint> {
    return this.transport.send({ method: "PATCH", path: path`/v1/webhooks/${webhookId}`, body });
  }

  delete({ webhookId }: Target): Promise<void> {
    return this.transport.send({ method: "DELETE", path: path`/v1/webhooks/${webhookId}` });
  }

  /** Sends one ping. A receiver that fails it gives `success: false`, not an exception. */
  test({ webhookId }: Target): Promise<PingResult> {
    return this.transport.send({ method: "POST", path: path`/v1/webhooks/${webhookId}/test`, once: true });
  }

  deliveries(id: string, query?: Friendly<EndpointDeliveryQuery>): Promise<Page<Delivery>> {
    return this.page(path`/v1/webhooks/${id}/deliveries`, query);
  }

  diagnosis(id: string, query?: Friendly<z.input<typeof diagnosisQuerySchema>>): Promise<{ data: Diagnosis }> {
    return this.read(path`/v1/webhooks/${id}/diagnosis`, query);
  }

  /** The signing secret and the unmasked URL. Each call is audited. */
  secret(id: string): Promise<{ data: RevealedSecret }> {
    return this.read(path`/v1/webhooks/${id}/secret`);
  }

  rotateSecret({ webhookId, ...input }: Target & RotateSecretInput & Idempotent): Promise<RotatedSecret> {
    return this.post(path`/v1/webhooks/${webhookId}/rotate-secret`, input);
  }

  /** Sends again, in the background, what the endpoint has not received. `enable` also enables it; `dryRun` only counts. */
  recover(input: RecoverInput & { dryRun?: false }): Promise<Recovery>;
  recover(input: RecoverInput): Promise<RecoveryPreview>;
  recover({ webhookId, ...input }: RecoverInput): Promise<RecoveryPreview> {
    return this.post(path`/v1/webhooks/${webhookId}/recover`, input);
  }
}
