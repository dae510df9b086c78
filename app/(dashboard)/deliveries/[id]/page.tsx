import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import type { SearchParams } from "@/app/_server/session";
import { DeliveryScreen } from "@/components/deliveries/delivery-screen";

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
