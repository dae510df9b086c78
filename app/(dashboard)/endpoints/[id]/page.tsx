import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { EndpointScreen } from "@/components/endpoints/detail/endpoint-screen";
import { rangeParams } from "@/components/endpoints/params";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Endpoint" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function EndpointPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id } = await params;
  const { range } = await createLoader(rangeParams)(searchParams);
  const reads = { endpoint: { id }, diagnosis: { id }, latestRecovery: { id }, series: { webhookId: id, range } };
  return (
    <Prefetch searchParams={searchParams} reads={reads}>
      <EndpointScreen id={id} />
    </Prefetch>
  );
}
