import { z } from "zod";
import { checked } from "@/lib/dashboard/service-call";
import { byIdSchema } from "@/lib/schemas/history";
import { recoveryInputSchema } from "@/lib/schemas/recovery";
import { listEndpointActivity } from "@/lib/services/audit/list";
import { diagnoseEndpoint } from "@/lib/services/diagnosis/endpoint";
import { customerReport } from "@/lib/services/diagnosis/report";
import { getFirstSteps } from "@/lib/services/endpoints/first-steps";
import { inspectEndpoint } from "@/lib/services/endpoints/inspect";
import { previewFilter, previewFilterSchema } from "@/lib/services/endpoints/preview-filter";
import { latestRecovery } from "@/lib/services/recoveries/latest";
import { startRecovery } from "@/lib/services/recoveries/start";

export const endpointReads = {
  firstSteps: checked(z.object({}), getFirstSteps),
  endpoint: checked(byIdSchema, (ctx, { id }) => inspectEndpoint(ctx, id)),
  diagnosis: checked(byIdSchema, (ctx, { id }) => diagnoseEndpoint(ctx, id, {})),
  customerReport: checked(byIdSchema, (ctx, { id }) => customerReport(ctx, id)),
  endpointActivity: checked(byIdSchema.extend({ cursor: z.string().optional() }), (ctx, { id, cursor }) =>
    listEndpointActivity(ctx, id, { cursor }),
  ),
  filterPreview: checked(previewFilterSchema, previewFilter),
  latestRecovery: checked(byIdSchema, (ctx, { id }) => latestRecovery(ctx, id)),
  recoveryPreview: checked(
    byIdSchema.extend({
      since: z.string(),
      until: z.string().nullable(),
      include: recoveryInputSchema.shape.include,
      eventTypes: recoveryInputSchema.shape.eventTypes,
    }),
    (ctx, { id, ...scope }) => startRecovery(ctx, id, { ...scope, dryRun: true }),
  ),
};
