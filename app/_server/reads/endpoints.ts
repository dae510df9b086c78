import { z } from "zod";
import { listEndpointActivity } from "@/lib/services/audit/list";
import { diagnoseEndpoint } from "@/lib/services/diagnosis/endpoint";
import { customerReport } from "@/lib/services/diagnosis/report";
import { getFirstSteps } from "@/lib/services/endpoints/first-steps";
import { inspectEndpoint } from "@/lib/services/endpoints/inspect";
import { previewFilter, previewFilterSchema } from "@/lib/services/endpoints/preview-filter";
import { latestRecovery } from "@/lib/services/recoveries/latest";
import { startRecovery } from "@/lib/services/recoveries/start";
import { checked } from "../operation";

const byId = z.object({ id: z.string() });

export const endpointReads = {
  firstSteps: checked(z.object({}), getFirstSteps),
  endpoint: checked(byId, (ctx, { id }) => inspectEndpoint(ctx, id)),
  diagnosis: checked(byId, (ctx, { id }) => diagnoseEndpoint(ctx, id, {})),
  customerReport: checked(byId, (ctx, { id }) => customerReport(ctx, id)),
  endpointActivity: checked(byId.extend({ cursor: z.string().optional() }), (ctx, { id, cursor }) =>
    listEndpointActivity(ctx, id, { cursor }),
  ),
  filterPreview: checked(previewFilterSchema, previewFilter),
  latestRecovery: checked(byId, (ctx, { id }) => latestRecovery(ctx, id)),
  recoveryPreview: checked(
    byId.extend({ since: z.string(), until: z.string().nullable() }),
    (ctx, { id, since, until }) => startRecovery(ctx, id, { since, until, dryRun: true }),
  ),
};
