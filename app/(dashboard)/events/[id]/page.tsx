import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { EventScreen } from "@/components/events/event-screen";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Event" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function EventPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { id } = await params;
  return (
    <Prefetch searchParams={searchParams} reads={{ event: { id }, routing: { id } }}>
      <EventScreen id={id} />
    </Prefetch>
  );
}
