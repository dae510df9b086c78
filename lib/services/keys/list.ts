import type { Context } from "@/lib/runtime/context";
import { type Page, toPage } from "@/lib/schemas/common";
import { type ApiKey, type ListKeysInput, listKeysSchema } from "@/lib/schemas/key";
import { authorize } from "../access";
import { newestFirst } from "../newest-first";
import { validate } from "../validate";
import { keysManagedBy } from "./managed";
import { presentKey } from "./present";

export async function listKeys(ctx: Context, input: ListKeysInput = {}): Promise<Page<ApiKey>> {
  authorize(ctx, "admin");
  const page = validate(listKeysSchema, input);
  const rows = await ctx.runtime.db.apiKey.findMany(newestFirst(keysManagedBy(ctx.actor), page));
  return toPage(rows, page.limit, presentKey);
}
