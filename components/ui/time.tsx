"use client";

import { createContext, type ReactNode, use, useSyncExternalStore } from "react";
import { cn } from "./cn";
import { formatLocal, formatRelative, formatUtc } from "./format";
import { Tooltip } from "./tooltip";

/** The server's clock when it rendered the page, which hydration uses in place of the browser's. */
export const RenderedAt = createContext(0);

const TICK_MS = 1000;
const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function subscribe(listener: () => void): () => void {
  if (listeners.size === 0) {
    timer = setInterval(() => {
      for (const notify of listeners) notify();
    }, TICK_MS);
  }
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

function ExactTime({ date }: { date: Date }): ReactNode {
  return (
    <span className="grid gap-0.5 tabular-nums">
      <span>{formatLocal(date)}</span>
      <span>{formatUtc(date)}</span>
    </span>
  );
}

export function Time({ at, className }: { at: string | number; className?: string }): ReactNode {
  const date = new Date(at);
  const renderedAt = use(RenderedAt);
  const text = useSyncExternalStore(
    subscribe,
    () => formatRelative(date.getTime(), Math.ceil(Date.now() / TICK_MS) * TICK_MS),
    () => formatRelative(date.getTime(), renderedAt),
  );
  return (
    <Tooltip content={<ExactTime date={date} />}>
      <time dateTime={date.toISOString()} className={cn("whitespace-nowrap tabular-nums", className)}>
        {text}
      </time>
    </Tooltip>
  );
}
