import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import type { SearchParams } from "@/app/_server/session";
import { rangeParams } from "@/components/endpoints/params";
import { Home } from "@/components/overview/home";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { range } = await createLoader(rangeParams)(searchParams);
  return (
    <Prefetch searchParams={searchParams} reads={{ overview: { range }, firstSteps: {} }}>
      <Home key={String((await searchParams).env)} />
    </Prefetch>
  );
}
