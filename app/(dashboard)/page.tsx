import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { rangeParams } from "@/components/endpoints/params";
import { Home } from "@/components/overview/home";
import { pageContext, type SearchParams, whileRendering } from "@/lib/dashboard/session";
import { getFirstSteps } from "@/lib/services/endpoints/first-steps";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const ctx = await pageContext(searchParams);
  const { beginning } = await whileRendering(getFirstSteps(ctx));
  const { range } = await createLoader(rangeParams)(searchParams);
  return (
    <Prefetch searchParams={searchParams} reads={beginning ? { firstSteps: {} } : { overview: { range } }}>
      <Home key={ctx.actor.environment} beginning={beginning} />
    </Prefetch>
  );
}
