import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { EventTypesScreen } from "@/components/events/event-types-screen";
import { EVENT_TYPES_INPUT } from "@/components/events/params";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Event types" };

export default function EventTypesPage({ searchParams }: { searchParams: SearchParams }): ReactNode {
  return (
    <Prefetch searchParams={searchParams} reads={{ eventTypes: EVENT_TYPES_INPUT }}>
      <EventTypesScreen />
    </Prefetch>
  );
}
