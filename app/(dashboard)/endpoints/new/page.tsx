import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/_server/session";
import { NewEndpoint } from "@/components/endpoints/form/new-endpoint";
import { listParams } from "@/components/endpoints/params";

export const metadata: Metadata = { title: "Add an endpoint" };

export default async function NewEndpointPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  await pageContext(searchParams);
  const { tenant } = await createLoader(listParams)(searchParams);
  return <NewEndpoint tenant={tenant ?? undefined} />;
}
