import type { ReactNode } from "react";
import type { SchemaField } from "./fields";

export function ObjectLink({ name, children = name }: { name: string; children?: ReactNode }): ReactNode {
  return (
    <a href={`#object-${name}`} className="text-accent underline decoration-accent/30 underline-offset-2">
      {children}
    </a>
  );
}

/** In a reply every field is present, so only a request says which are required. */
export function FieldList({ fields, request }: { fields: SchemaField[]; request?: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {fields.map((field) => (
        <li key={field.name} className="grid grid-cols-1 gap-0.5 py-1.5 wrap-anywhere">
          <p className="flex flex-wrap items-baseline gap-x-2 text-xs/5">
            <code className="font-semibold">{field.name}</code>
            <code className="text-muted">
              {field.object ? <ObjectLink name={field.object}>{field.type}</ObjectLink> : field.type}
            </code>
            {request && field.required && <span className="font-medium text-warn">required</span>}
            {request && field.default && (
              <span className="text-muted">
                default <code className="text-ink">{field.default}</code>
              </span>
            )}
          </p>
          {field.description && <p className="text-muted">{field.description}</p>}
          {field.fields.length > 0 && (
            <div className="border-l pl-3">
              <FieldList fields={field.fields} request={request} />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}
