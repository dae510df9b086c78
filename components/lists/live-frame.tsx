"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { ArrowUp, ChevronLeft, ChevronRight, ChevronsLeft, Pause, Play } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Loaded } from "@/components/ui/states";
import { counted } from "@/lib/domain/wording";
import { PAGE_ROWS } from "@/lib/schemas/history";
import type { LiveList } from "./use-live-list";

interface Paging {
  cursor: string | null;
  onCursor: (cursor: string | null) => void;
}

/** A cursor only leads to older rows, so the way back is remembered here. A link to a later page starts without one. */
function Pager({ cursor, onCursor, next }: Paging & { next: string | null }): ReactNode {
  const [cameFrom] = useState(() => new Map<string, string | null>());
  const previous = cursor && cameFrom.get(cursor);
  if (!cursor && !next) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t px-4 py-2">
      {cursor && (
        <Button size="sm" icon={<ChevronsLeft />} onClick={() => onCursor(null)}>
          Newest
        </Button>
      )}
      {previous && (
        <Button size="sm" icon={<ChevronLeft />} onClick={() => onCursor(previous)}>
          Newer
        </Button>
      )}
      <Button
        size="sm"
        className="ml-auto"
        disabledReason={!next && "There is nothing older."}
        onClick={() => {
          if (next) cameFrom.set(next, cursor);
          onCursor(next);
        }}
      >
        Older <ChevronRight />
      </Button>
    </nav>
  );
}

interface Props extends Paging {
  noun: [one: string, many: string];
  query: UseQueryResult;
  list: LiveList<{ id: string }>;
  toolbar?: ReactNode;
  children: ReactNode;
}

/** A card around a live table: what is new and the pause button above it, the pages below. */
export function LiveFrame({ noun: [one, many], query, list, toolbar, cursor, onCursor, children }: Props): ReactNode {
  const card = useRef<HTMLElement>(null);
  const { page, unseen, paused } = list;
  const toTop = () => (card.current?.getBoundingClientRect().top ?? 0) < 0 && card.current?.scrollIntoView();
  return (
    <Card flush ref={card}>
      <div className="sticky top-0 z-10 flex h-11 items-center gap-2 border-b bg-surface pr-2 pl-4">
        {toolbar || <span className="text-muted">Newest first</span>}
        <div className="ml-auto flex items-center gap-1">
          {unseen > 0 && (
            <Button
              size="sm"
              icon={<ArrowUp />}
              aria-label={`Show ${counted(unseen, `new ${one}`, `new ${many}`)}`}
              className="border-transparent bg-accent-soft text-accent shadow-none"
              onClick={() => {
                list.catchUp();
                toTop();
              }}
            >
              {unseen < PAGE_ROWS ? unseen : `${unseen}+`} new
            </Button>
          )}
          <Button
            size="sm"
            variant="ghost"
            aria-label={paused ? "Paused. Resume live updates" : "Live. Pause updates"}
            onClick={() => list.setPaused(!paused)}
          >
            <span className={cn("size-1.5 rounded-full", paused ? "bg-line-strong" : "bg-ok-fill")} />
            {paused ? "Paused" : "Live"}
            {paused ? <Play /> : <Pause />}
          </Button>
        </div>
      </div>
      <div
        aria-busy={query.isPlaceholderData}
        className="transition-opacity delay-200 aria-busy:opacity-60"
        {...list.presence}
      >
        <Loaded what={many} query={{ data: page, error: query.error, refetch: query.refetch }}>
          {() => children}
        </Loaded>
      </div>
      <Pager
        cursor={cursor}
        next={page?.nextCursor ?? null}
        onCursor={(next) => {
          onCursor(next);
          toTop();
        }}
      />
    </Card>
  );
}
