import type { z } from "zod";
import type { KeyCheck } from "@/lib/auth/api-key";
import type { Context } from "@/lib/runtime/context";
import type { Scope } from "@/lib/schemas/actor";
import type { ErrorCode } from "@/lib/schemas/errors";
import type { BodyLimit } from "./body";

/** A request, once its key has been checked and its body read. The service validates `query` and `body`. */
export interface Call<Query = unknown, Body = unknown> {
  ctx: Context;
  keys: KeyCheck;
  /** The path's one parameter. */
  id: string;
  query: Query;
  body: Body;
  bytes: Buffer;
  idempotencyKey: string | undefined;
}

/** One method and path of the API. The server and the OpenAPI document are both made from these. */
export interface ApiRoute<Query = unknown, Body = unknown, Result = unknown> {
  name: string;
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** As OpenAPI writes it. */
  path: string;
  summary: string;
  description?: string;
  /** A key needs every one. */
  scopes: Scope[];
  query?: z.ZodType<unknown, Query>;
  body?: z.ZodType<unknown, Body>;
  /** Leaves the body unparsed, for a handler that reads `bytes`. */
  raw?: BodyLimit;
  /** Its result is an endpoint or a page of them. Filters, there and in its body, keep the digits of long numbers. */
  carriesFilters?: true;
  /** Marks the one POST that has no result worth repeating. */
  ignoresIdempotencyKey?: true;
  status: 200 | 201 | 202 | 204;
  result?: z.ZodType<Result>;
  /** A second kind of success, with status 200. */
  preview?: z.ZodType;
  /** Beyond those that any route can give. */
  errors?: ErrorCode[];
  /** Replaces `service_unavailable`. */
  unavailable?: { withIdempotencyKey: ErrorCode; without: ErrorCode };
  handle(call: Call<Query, Body>): Promise<NoInfer<Result> | Response>;
}

/** Checks a handler against the schemas that document it. */
export function route<Query, Body, Result>(definition: ApiRoute<Query, Body, Result>): ApiRoute {
  return definition;
}

export function takesBody({ method }: ApiRoute): boolean {
  return method !== "GET" && method !== "DELETE";
}

export function takesIdempotencyKey({ method, ignoresIdempotencyKey }: ApiRoute): boolean {
  return method === "POST" && !ignoresIdempotencyKey;
}
