import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Code, CodeBlock } from "@/components/ui/code";
import type { Tone } from "@/components/ui/tone";
import { FieldList, ObjectLink } from "./field-list";
import type { DocumentedRoute } from "./routes";

const METHOD_TONES: Record<string, Tone> = { GET: "accent", POST: "ok", PUT: "warn", PATCH: "warn", DELETE: "bad" };

const SHORT_LIST = 8;

function Part({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-1">
      <h4 className="text-xs font-medium text-muted">{title}</h4>
      {children}
    </div>
  );
}

function Result({ status, description, object, fields }: DocumentedRoute["results"][number]): ReactNode {
  const title = `Returns ${status} ${description}`;
  if (fields.length === 0) {
    return (
      <p className="text-xs font-medium text-muted">
        {title} {object && <ObjectLink name={object} />}
      </p>
    );
  }
  return (
    <details open={fields.length <= SHORT_LIST}>
      <summary className="text-xs font-medium text-muted">{title}</summary>
      <FieldList fields={fields} />
    </details>
  );
}

export function RouteCard({ route }: { route: DocumentedRoute }): ReactNode {
  const { id, method, path, summary, description, scopes, inputs, results, errors, example } = route;
  return (
    <article id={id} className="@container rounded-lg border bg-surface">
      <div className="grid grid-cols-1 gap-1.5 border-b px-4 py-3">
        <h3 className="text-base font-semibold">
          <a href={`#${id}`}>{summary}</a>
        </h3>
        <p className="flex items-start gap-2">
          <Badge mono tone={METHOD_TONES[method]} className="shrink-0">
            {method}
          </Badge>
          <code className="wrap-anywhere">{path}</code>
        </p>
        {description && <p className="text-muted">{description}</p>}
      </div>
      <div className="grid grid-cols-1 items-start gap-x-8 gap-y-4 p-4 @2xl:grid-cols-2">
        <div className="grid grid-cols-1 gap-4">
          <Part title={scopes.length > 0 ? "Needs the scope" : "Needs no key"}>
            <p className="flex flex-wrap gap-1">
              {scopes.map((scope) => (
                <Code key={scope}>{scope}</Code>
              ))}
            </p>
          </Part>
          {inputs.map(({ title, fields }) => (
            <Part key={title} title={title}>
              <FieldList request fields={fields} />
            </Part>
          ))}
        </div>
        <div className="grid grid-cols-1 gap-4">
          <CodeBlock label={`example: ${summary}`} text={example} />
          {results.map((result) => (
            <Result key={result.status} {...result} />
          ))}
          <details>
            <summary className="text-xs font-medium text-muted">Errors</summary>
            <dl className="mt-2 grid grid-cols-[auto_1fr] gap-x-3 gap-y-1 font-mono text-xs wrap-anywhere">
              {errors.map(({ status, codes }) => (
                <div key={status} className="contents">
                  <dt className="text-muted">{status}</dt>
                  <dd>{codes}</dd>
                </div>
              ))}
            </dl>
          </details>
        </div>
      </div>
    </article>
  );
}
