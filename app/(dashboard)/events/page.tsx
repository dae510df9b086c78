import type { Metadata } from "next";
import { createLoader } from "nuqs/server";
import type { ReactNode } from "react";
import { Prefetch } from "@/app/_server/prefetch";
import { EventsScreen } from "@/components/events/events-screen";
import { eventParams, eventsInput } from "@/components/events/params";
import type { SearchParams } from "@/lib/dashboard/session";

export const metadata: Metadata = { title: "Events" };

const loadFilters = createLoader(eventParams);

export default async function EventsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  return (
    <Prefetch searchParams={searchParams} reads={{ events: eventsInput(await loadFilters(searchParams)) }}>
      <EventsScreen />
    </Prefetch>
  );
}
