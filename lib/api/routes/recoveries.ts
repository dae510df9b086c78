import { recoveryInputSchema, recoveryPreviewSchema, recoverySchema } from "@/lib/schemas/recovery";
import { cancelRecovery } from "@/lib/services/recoveries/cancel";
import { getRecovery } from "@/lib/services/recoveries/get";
import { startRecovery } from "@/lib/services/recoveries/start";
import { jsonReply } from "../replies";
import { type ApiRoute, route } from "../route";

export const recoveryRoutes: ApiRoute[] = [
  route({
    name: "startRecovery",
    method: "POST",
    path: "/v1/webhooks/{id}/recover",
    summary: "Send again what an endpoint has not received",
    description:
      "Works in the background, oldest first. Sends only what the endpoint subscribes to now, in its current format, and never what arrived, is on its way or was canceled.",
    scopes: ["webhooks:write"],
    body: recoveryInputSchema,
    status: 202,
    result: recoverySchema,
    preview: recoveryPreviewSchema,
    errors: ["webhook_not_found", "recovery_running", "webhook_endpoint_disabled"],
    async handle({ ctx, id, body, idempotencyKey }) {
      const result = await startRecovery(ctx, id, body, idempotencyKey);
      return "id" in result ? result : jsonReply(200, JSON.stringify(result));
    },
  }),
  route({
    name: "getRecovery",
    method: "GET",
    path: "/v1/recoveries/{id}",
    summary: "Read a recovery's progress",
    scopes: ["webhooks:write"],
    status: 200,
    result: recoverySchema,
    errors: ["not_found"],
    handle: ({ ctx, id }) => getRecovery(ctx, id),
  }),
  route({
    name: "cancelRecovery",
    method: "DELETE",
    path: "/v1/recoveries/{id}",
    summary: "Stop a recovery",
    description: "Deliveries that it has already queued still go out.",
    scopes: ["webhooks:write"],
    status: 200,
    result: recoverySchema,
    errors: ["not_found"],
    handle: ({ ctx, id }) => cancelRecovery(ctx, id),
  }),
];
