import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { DeliveriesScreen } from "@/components/deliveries/deliveries-screen";
import { deliveryParams, histogramInput, rowsInput } from "@/components/deliveries/params";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Deliveries" };

const loadFilters = createLoader(deliveryParams);

export default async function DeliveriesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const filters = await loadFilters(searchParams);
  return (
    <Prefetch searchParams={searchParams} reads={{ deliveries: rowsInput(filters), series: histogramInput(filters) }}>
      <DeliveriesScreen />
    </Prefetch>
  );
}
