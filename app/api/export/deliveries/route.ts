import type { NextRequest } from "next/server";
import { reply } from "@/lib/dashboard/service-call";
import { requestContext } from "@/lib/dashboard/session";
import { ERROR_STATUS } from "@/lib/schemas/errors";
import { exportDeliveries } from "@/lib/services/insights/export-deliveries";

export async function GET(request: NextRequest): Promise<Response> {
  const { env, ...filters } = Object.fromEntries(request.nextUrl.searchParams);
  const result = await reply(async () => exportDeliveries(await requestContext(env), filters));
  if ("error" in result) return Response.json(result, { status: ERROR_STATUS[result.error.code] });
  return new Response(result.data, {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="deliveries-${new Date().toISOString().slice(0, 10)}.csv"`,
      "cache-control": "no-store",
    },
  });
}
