import type { ReactNode } from "react";
import type { oas31 } from "zod-openapi";
import { Badge } from "@/components/ui/badge";
import { PageFrame } from "@/components/ui/page";
import { Basics } from "./basics";
import { FieldList } from "./field-list";
import { fieldsOf } from "./fields";
import { RouteCard } from "./route-card";
import { documentedRoutes } from "./routes";

interface Section {
  title: string;
  entries: { id: string; label: string; content: ReactNode }[];
}

function sectionsOf(document: oas31.OpenAPIObject, baseUrl: string): Section[] {
  const routes = documentedRoutes(document, baseUrl);
  const calls = (document.tags ?? []).map(({ name }) => ({
    title: name,
    entries: routes
      .filter(({ tag }) => tag === name)
      .map((route) => ({
        id: route.id,
        label: route.summary,
        content: <RouteCard key={route.id} route={route} />,
      })),
  }));
  const objects = Object.entries(document.components?.schemas ?? {}).map(([name, schema]) => ({
    id: `object-${name}`,
    label: name,
    content: (
      <article key={name} id={`object-${name}`} className="rounded-lg border bg-surface px-4 py-3">
        <h3 className="pb-1 font-mono text-base font-semibold">{name}</h3>
        <FieldList fields={fieldsOf(schema)} />
      </article>
    ),
  }));
  return [...calls, { title: "Objects", entries: objects }];
}

function Contents({ sections }: { sections: Section[] }): ReactNode {
  return (
    <nav
      aria-label="Contents"
      className="relative grid max-h-56 grid-cols-1 content-start gap-3 overflow-y-auto max-xl:rounded-lg max-xl:border max-xl:bg-surface max-xl:p-3 xl:sticky xl:top-10 xl:order-last xl:max-h-[calc(100dvh-4rem)]"
    >
      {sections.map(({ title, entries }) => (
        <div key={title}>
          <p className="pb-0.5 text-xs font-semibold">{title}</p>
          {entries.map(({ id, label }) => (
            <a key={id} href={`#${id}`} className="block py-1 text-xs text-muted -outline-offset-2 hover:text-ink">
              {label}
            </a>
          ))}
        </div>
      ))}
    </nav>
  );
}

export function ApiReference({ document, baseUrl }: { document: oas31.OpenAPIObject; baseUrl: string }): ReactNode {
  const sections = sectionsOf(document, baseUrl);
  const description = (
    <>
      {document.info.description} Also as{" "}
      <a href="/v1/openapi.json" className="text-accent underline decoration-accent/30 underline-offset-2">
        OpenAPI 3.1
      </a>
      .
    </>
  );
  return (
    <PageFrame title="API reference" badge={<Badge mono>{document.info.version}</Badge>} description={description}>
      <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[minmax(0,1fr)_13rem]">
        <Contents sections={sections} />
        <div className="grid grid-cols-1 gap-4">
          <Basics baseUrl={baseUrl} />
          {sections.map(({ title, entries }) => (
            <section key={title} className="grid grid-cols-1 gap-4">
              <h2 className="pt-4 text-lg font-semibold">{title}</h2>
              {entries.map(({ content }) => content)}
            </section>
          ))}
        </div>
      </div>
    </PageFrame>
  );
}
