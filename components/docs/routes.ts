import type { oas31 } from "zod-openapi";
import { curlCommand } from "@/lib/domain/shell/curl-command";
import { fieldsOf, namedObject, type Schema, type SchemaField, toField } from "./fields";

export interface DocumentedRoute {
  id: string;
  tag: string;
  method: string;
  path: string;
  summary: string;
  description?: string;
  scopes: string[];
  inputs: { title: string; fields: SchemaField[] }[];
  results: { status: string; description: string; object?: string; fields: SchemaField[] }[];
  errors: { status: string; codes: string }[];
  example: string;
}

const METHODS = ["post", "get", "put", "patch", "delete"] as const;
const EVENT = { type: "invoice.paid", data: { invoice: "in_1042" } };

/** A value for each field that some request requires. */
const EXAMPLES: Record<string, unknown> = {
  ...EVENT,
  events: [EVENT],
  url: "https://example.com/webhooks",
  name: "Billing service",
  webhookId: "WEBHOOK_ID",
  since: "2026-01-31T09:00:00Z",
};

function jsonSchemaOf(holder: object | undefined): Schema | undefined {
  return (holder as oas31.RequestBodyObject | undefined)?.content?.["application/json"]?.schema;
}

function example(method: string, url: string, scopes: string[], body: SchemaField[] | undefined): string {
  const required = body?.filter((field) => field.required).map(({ name }) => [name, EXAMPLES[name]]);
  return curlCommand({
    method,
    url: url.replace(/\{(\w+)\}/, (_, name: string) => name.toUpperCase()),
    headers: scopes.length > 0 ? { Authorization: "Bearer API_KEY" } : {},
    body: required && JSON.stringify(Object.fromEntries(required)),
  });
}

function toDocumentedRoute(
  baseUrl: string,
  path: string,
  method: string,
  source: oas31.OperationObject,
): DocumentedRoute {
  const parameters = (place: string) =>
    ((source.parameters ?? []) as oas31.ParameterObject[])
      .filter((parameter) => parameter.in === place)
      .map(({ name, schema = {}, required = false }) => toField(name, schema, required));
  const bodySchema = jsonSchemaOf(source.requestBody);
  const body = bodySchema && fieldsOf(bodySchema);
  const responses = Object.entries<oas31.ResponseObject>(source.responses ?? {});
  const scopes = source.security?.[0]?.apiKey ?? [];
  return {
    id: source.operationId ?? path,
    tag: source.tags?.[0] ?? "",
    method,
    path,
    summary: source.summary ?? path,
    description: source.description,
    scopes,
    inputs: [
      { title: "Query", fields: parameters("query") },
      { title: "Body", fields: body ?? [] },
      { title: "Headers", fields: parameters("header") },
    ].filter(({ fields }) => fields.length > 0),
    results: responses
      .filter(([status]) => Number(status) < 300)
      .map(([status, response]) => {
        const schema = jsonSchemaOf(response) ?? {};
        return { status, description: response.description, object: namedObject(schema), fields: fieldsOf(schema) };
      }),
    errors: responses
      .filter(([status]) => Number(status) >= 400)
      .map(([status, { description }]) => ({ status, codes: description })),
    example: example(method, baseUrl + path, scopes, body),
  };
}

export function documentedRoutes(document: oas31.OpenAPIObject, baseUrl: string): DocumentedRoute[] {
  return Object.entries(document.paths ?? {}).flatMap(([path, item]) =>
    METHODS.flatMap((method) =>
      item[method] ? [toDocumentedRoute(baseUrl, path, method.toUpperCase(), item[method])] : [],
    ),
  );
}
