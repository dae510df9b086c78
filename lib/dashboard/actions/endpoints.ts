"use server";

import { action } from "@/lib/dashboard/action";
import { createEndpointSchema, rotateSecretSchema, updateEndpointSchema } from "@/lib/schemas/endpoint";
import { byIdSchema } from "@/lib/schemas/history";
import { recoveryInputSchema } from "@/lib/schemas/recovery";
import { createEndpoint } from "@/lib/services/endpoints/create";
import { deleteEndpoint } from "@/lib/services/endpoints/delete";
import { pingEndpoint } from "@/lib/services/endpoints/ping";
import { revealSecret } from "@/lib/services/endpoints/reveal-secret";
import { rotateSecret } from "@/lib/services/endpoints/rotate-secret";
import { updateEndpoint } from "@/lib/services/endpoints/update";
import { cancelRecovery } from "@/lib/services/recoveries/cancel";
import { startRecovery } from "@/lib/services/recoveries/start";

export const createEndpointAction = action(createEndpointSchema, createEndpoint);

export const updateEndpointAction = action(
  byIdSchema.extend({ changes: updateEndpointSchema }),
  (ctx, { id, changes }) => updateEndpoint(ctx, id, changes),
);

export const deleteEndpointAction = action(byIdSchema, (ctx, { id }) => deleteEndpoint(ctx, id));

export const pingEndpointAction = action(byIdSchema, (ctx, { id }) => pingEndpoint(ctx, id));

export const revealSecretAction = action(byIdSchema, (ctx, { id }) => revealSecret(ctx, id));

export const rotateSecretAction = action(
  byIdSchema.extend(rotateSecretSchema.shape),
  (ctx, { id, overlapSeconds }, key) => rotateSecret(ctx, id, { overlapSeconds }, key),
);

export const startRecoveryAction = action(
  byIdSchema.extend({ request: recoveryInputSchema }),
  (ctx, { id, request }, key) => startRecovery(ctx, id, request, key),
);

export const cancelRecoveryAction = action(byIdSchema, (ctx, { id }) => cancelRecovery(ctx, id));
