"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Viewer } from "@/lib/schemas/dashboard";
import type { Refusal } from "@/lib/schemas/errors";
import { ViewerContext } from "./use-viewer";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Refusal;
  }
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // A failure shows at once, and the next poll is its retry. Being offline says nothing of a server on loopback.
      queries: { staleTime: 2_000, retry: false, networkMode: "always" },
      mutations: { networkMode: "always" },
    },
  });
}

export function DataProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  return (
    <ViewerContext value={viewer}>
      <QueryClientProvider client={client}>{children}</QueryClientProvider>
    </ViewerContext>
  );
}
