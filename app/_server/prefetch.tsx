import { dehydrate, HydrationBoundary, QueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { readKey } from "@/components/data/read-key";
import { type ReadInput, type ReadName, reads } from "@/lib/dashboard/reads";
import { pageContext, type SearchParams } from "@/lib/dashboard/session";

interface Props {
  searchParams: SearchParams;
  reads: { [Name in ReadName]?: ReadInput<Name> };
  children: ReactNode;
}

/** Renders its children with these reads already answered. One that fails is left for the browser to ask and report. */
export async function Prefetch({ searchParams, reads: wanted, children }: Props): Promise<ReactNode> {
  const ctx = await pageContext(searchParams);
  const client = new QueryClient();
  await Promise.all(
    Object.entries(wanted).map(([name, input]) =>
      client.prefetchQuery({
        queryKey: readKey(name, ctx.actor.environment, input),
        queryFn: () => reads.get(name)?.(ctx, input),
      }),
    ),
  );
  return <HydrationBoundary state={dehydrate(client)}>{children}</HydrationBoundary>;
}
