import { useQueryClient } from "@tanstack/react-query";
import { useCallback, useSyncExternalStore } from "react";

/** Why what is on screen cannot be refreshed, while the database or the server is out of reach. */
export function useOutage(): string | undefined {
  const cache = useQueryClient().getQueryCache();
  const subscribe = useCallback((notify: () => void) => cache.subscribe(() => queueMicrotask(notify)), [cache]);
  const outage = () =>
    cache
      .findAll({ type: "active" })
      .map((query) => query.state.error)
      .find((error) => error?.code === "service_unavailable")?.message;
  return useSyncExternalStore(subscribe, outage, () => undefined);
}
