import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { EndpointList } from "@/components/endpoints/list/endpoint-list";
import { listParams } from "@/components/endpoints/params";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Endpoints" };

export default async function EndpointsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  return (
    <Prefetch searchParams={searchParams} reads={{ endpointRows: await createLoader(listParams)(searchParams) }}>
      <EndpointList />
    </Prefetch>
  );
}
