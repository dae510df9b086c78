import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ApiReference } from "@/components/docs/api-reference";
import { openApiDocument } from "@/lib/api/openapi";
import { pageContext, type SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "API reference" };

export default async function DocsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { runtime } = await pageContext(searchParams);
  return <ApiReference document={openApiDocument()} baseUrl={runtime.settings.publicUrl} />;
}
