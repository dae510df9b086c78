import type { oas31 } from "zod-openapi";

export type Schema = oas31.SchemaObject | oas31.ReferenceObject;

export interface SchemaField {
  name: string;
  type: string;
  /** The named object that it holds, which is described once, at the end of the reference. */
  object?: string;
  required: boolean;
  description?: string;
  default?: string;
  fields: SchemaField[];
}

const objectName = (reference: string) => reference.slice(reference.lastIndexOf("/") + 1);

/** The schema itself, and whatever it is a list or a choice of. */
function parts(schema: Schema): Schema[] {
  if ("$ref" in schema) return [schema];
  const inner = [...(schema.anyOf ?? []), ...(schema.oneOf ?? []), ...(schema.items ? [schema.items] : [])];
  return [schema, ...inner.flatMap(parts)];
}

export function namedObject(schema: Schema): string | undefined {
  return parts(schema).flatMap((part) => (part.$ref ? [objectName(part.$ref)] : []))[0];
}

function range({ minimum, maximum }: oas31.SchemaObject): string {
  // zod gives every integer the bounds of a safe one, which say nothing.
  if (minimum === undefined || maximum === undefined || maximum === Number.MAX_SAFE_INTEGER) return "";
  return ` ${minimum} to ${maximum}`;
}

/** As TypeScript would write it, near enough. */
function typeOf(schema: Schema): string {
  if ("$ref" in schema && schema.$ref) return objectName(schema.$ref);
  const { anyOf, oneOf, items, type, format, ...rest } = schema as oas31.SchemaObject;
  const choices = (anyOf ?? oneOf)?.map(typeOf);
  if (choices) return [...new Set(choices)].join(" | ");
  const values = "const" in rest ? [rest.const] : rest.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (items) return typeOf(items).includes(" ") ? `(${typeOf(items)})[]` : `${typeOf(items)}[]`;
  return type ? (format ?? [type].flat().join(" | ")) + range(rest) : "any JSON";
}

export function toField(name: string, schema: Schema, required: boolean): SchemaField {
  return {
    name,
    required,
    type: typeOf(schema),
    object: namedObject(schema),
    description: parts(schema).find((part) => part.description)?.description,
    default: "default" in schema ? JSON.stringify(schema.default) : undefined,
    fields: fieldsOf(schema),
  };
}

export function fieldsOf(schema: Schema): SchemaField[] {
  return parts(schema).flatMap((part) =>
    "properties" in part
      ? Object.entries(part.properties ?? {}).map(([name, field]) =>
          toField(name, field, part.required?.includes(name) ?? false),
        )
      : [],
  );
}
