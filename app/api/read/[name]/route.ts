import type { NextRequest } from "next/server";
import { reads } from "@/lib/dashboard/reads";
import { reply } from "@/lib/dashboard/service-call";
import { requestContext } from "@/lib/dashboard/session";
import { ERROR_STATUS, Refusal } from "@/lib/schemas/errors";

function parseInput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Refusal("invalid_request", "input must be JSON.");
  }
}

export async function GET(request: NextRequest, route: { params: Promise<{ name: string }> }): Promise<Response> {
  const query = request.nextUrl.searchParams;
  const result = await reply(async () => {
    const ctx = await requestContext(query.get("env"));
    const read = reads.get((await route.params).name);
    if (!read) throw new Refusal("not_found", "The server has no such data. Reload the page.");
    return read(ctx, parseInput(query.get("input") ?? "{}"));
  });
  const status = "error" in result ? ERROR_STATUS[result.error.code] : 200;
  return Response.json(result, { status, headers: { "cache-control": "no-store" } });
}
