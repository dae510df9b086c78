import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { EditEndpoint } from "@/components/endpoints/form/edit-endpoint";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Edit endpoint" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function EditEndpointPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id } = await params;
  return (
    <Prefetch searchParams={searchParams} reads={{ endpoint: { id } }}>
      <EditEndpoint id={id} />
    </Prefetch>
  );
}
