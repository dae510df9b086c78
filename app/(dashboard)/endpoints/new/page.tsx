import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { NewEndpoint } from "@/components/endpoints/form/new-endpoint";
import { listParams } from "@/components/endpoints/params";
import { pageContext, type SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Add an endpoint" };

export default async function NewEndpointPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  await pageContext(searchParams);
  const { tenant } = await createLoader(listParams)(searchParams);
  return <NewEndpoint tenant={tenant ?? undefined} />;
}
