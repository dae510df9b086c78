"use client";

import { Command } from "cmdk";
import { LoaderCircle, Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useDebounce } from "use-debounce";
import { useRead } from "@/components/data/use-read";
import { useNavigate } from "@/components/ui/link";
import { withoutSecrets } from "@/lib/domain/search-text";
import { type Choice, useChoices } from "./use-choices";

const TYPING_PAUSE_MS = 120;
const MAX_LENGTH = 2_048;

function Line({ choice, onSelect }: { choice: Choice; onSelect: () => void }): ReactNode {
  return (
    <Command.Item
      value={choice.path}
      onSelect={onSelect}
      className="flex cursor-pointer items-center gap-3 rounded-md px-2.5 py-2 data-[selected=true]:bg-subtle"
    >
      <span className="text-muted *:size-4">{choice.icon}</span>
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{choice.title}</span>
        {choice.detail && <span className="block truncate text-xs text-muted">{choice.detail}</span>}
      </span>
      {choice.aside}
    </Command.Item>
  );
}

export function SearchBox({ onDone }: { onDone: () => void }): ReactNode {
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const [entered, setEntered] = useState(false);
  const navigate = useNavigate();
  const text = withoutSecrets(typed).trim();
  const [asked] = useDebounce(text, TYPING_PAUSE_MS);
  const query = useRead("search", { text: asked }, { pollMs: false, enabled: asked !== "" });
  const answered = text === "" || (asked === text && !query.isPlaceholderData && !query.isFetching);
  const choices = useChoices(text, text === "" ? [] : (query.data ?? []));
  const best = choices[0]?.path;

  function go(path: string): void {
    navigate(path);
    onDone();
  }

  // Enter pressed straight after a paste waits for the answer, and does not pick from the one before.
  useEffect(() => {
    if (entered && answered && best) go(best);
  });

  return (
    <Command
      label="Search"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={choices.some(({ path }) => path === highlighted) ? highlighted : (best ?? "")}
      onValueChange={(path) => answered && setHighlighted(path)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || answered) return;
        event.preventDefault();
        setEntered(true);
      }}
    >
      <div className="flex items-center gap-3 border-b px-4 text-muted *:[svg]:size-4">
        {answered ? <Search /> : <LoaderCircle className="animate-spin" />}
        <Command.Input
          value={typed}
          onValueChange={(next) => {
            setTyped(next);
            setHighlighted("");
            setEntered(false);
          }}
          maxLength={MAX_LENGTH}
          placeholder="Paste a URL, tenant, reference or any id"
          className="h-12 min-w-0 flex-1 text-base text-ink outline-none placeholder:text-muted"
        />
      </div>
      <Command.List label="Results" className="max-h-[60vh] scroll-py-1.5 overflow-y-auto *:not-empty:p-1.5">
        {choices.map((choice) => (
          <Line key={choice.path} choice={choice} onSelect={() => go(choice.path)} />
        ))}
      </Command.List>
      {choices.length === 0 && (
        <p role="status" className="px-4 py-8 text-center text-muted">
          {!answered && "Searching…"}
          {answered && query.error && `Could not search. ${query.error.message}`}
          {answered && !query.error && "Nothing matches. Ids and references must be whole; part of a URL is enough."}
        </p>
      )}
    </Command>
  );
}
