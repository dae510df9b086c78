import { z } from "zod";
import { checked } from "@/lib/dashboard/service-call";
import { SYSTEM_TENANT } from "@/lib/schemas/actor";
import { listAuditSchema } from "@/lib/schemas/audit";
import { pageQuery } from "@/lib/schemas/common";
import { listKeysSchema } from "@/lib/schemas/key";
import { authorize } from "@/lib/services/access";
import { listAudit } from "@/lib/services/audit/list";
import { listEndpoints } from "@/lib/services/endpoints/list";
import { listKeys } from "@/lib/services/keys/list";
import { listTeam } from "@/lib/services/users/list";

export const settingsReads = {
  apiKeys: checked(listKeysSchema, listKeys),
  team: checked(z.object({}), listTeam),
  auditLog: checked(listAuditSchema, listAudit),
  alertDestinations: checked(z.strictObject(pageQuery("wh")), (ctx, page) => {
    authorize(ctx, "admin");
    return listEndpoints(ctx, { ...page, tenant: SYSTEM_TENANT });
  }),
};
