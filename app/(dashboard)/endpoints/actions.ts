"use server";

import { z } from "zod";
import { action } from "@/app/_server/action";
import { createEndpointSchema, rotateSecretSchema, updateEndpointSchema } from "@/lib/schemas/endpoint";
import { recoveryInputSchema } from "@/lib/schemas/recovery";
import { createEndpoint } from "@/lib/services/endpoints/create";
import { deleteEndpoint } from "@/lib/services/endpoints/delete";
import { pingEndpoint } from "@/lib/services/endpoints/ping";
import { revealSecret } from "@/lib/services/endpoints/reveal-secret";
import { rotateSecret } from "@/lib/services/endpoints/rotate-secret";
import { updateEndpoint } from "@/lib/services/endpoints/update";
import { cancelRecovery } from "@/lib/services/recoveries/cancel";
import { startRecovery } from "@/lib/services/recoveries/start";

const byId = z.object({ id: z.string() });

export const addEndpoint = action(createEndpointSchema, createEndpoint);

export const changeEndpoint = action(byId.extend({ changes: updateEndpointSchema }), (ctx, { id, changes }) =>
  updateEndpoint(ctx, id, changes),
);

export const removeEndpoint = action(byId, (ctx, { id }) => deleteEndpoint(ctx, id));

export const sendPing = action(byId, (ctx, { id }) => pingEndpoint(ctx, id));

export const showSecret = action(byId, (ctx, { id }) => revealSecret(ctx, id));

export const replaceSecret = action(byId.extend(rotateSecretSchema.shape), (ctx, { id, overlapSeconds }, key) =>
  rotateSecret(ctx, id, { overlapSeconds }, key),
);

export const recover = action(byId.extend({ request: recoveryInputSchema }), (ctx, { id, request }, key) =>
  startRecovery(ctx, id, request, key),
);

export const stopRecovery = action(byId, (ctx, { id }) => cancelRecovery(ctx, id));
