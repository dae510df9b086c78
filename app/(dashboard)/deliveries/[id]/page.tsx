import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { DeliveryScreen } from "@/components/deliveries/delivery-screen";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Delivery" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function DeliveryPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id } = await params;
  return (
    <Prefetch searchParams={searchParams} reads={{ delivery: { id } }}>
      <DeliveryScreen id={id} />
    </Prefetch>
  );
}
