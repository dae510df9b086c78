import {
  type InfiniteData,
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import type { ReadInput, ReadName, ReadOutput } from "@/lib/dashboard/reads";
import type { Environment } from "@/lib/schemas/actor";
import { readKey } from "./read-key";
import { unwrap } from "./unwrap";
import { useViewer } from "./use-viewer";

interface ReadOptions {
  /** How often to ask again while the tab is visible. */
  pollMs?: number | false;
  enabled?: boolean;
}

const DEFAULT_POLL_MS = 5_000;

function fetchRead<T>(name: ReadName, env: Environment, input: unknown, signal: AbortSignal): Promise<T> {
  const query = new URLSearchParams({ env, input: JSON.stringify(input) });
  return unwrap(fetch(`/api/read/${name}?${query}`, { signal }).then((response) => response.json()));
}

/** A named read, kept fresh. When the input changes, the old answer stays (`isPlaceholderData`) until the new one comes. */
export function useRead<Name extends ReadName>(
  name: Name,
  input: ReadInput<Name>,
  { pollMs = DEFAULT_POLL_MS, enabled = true }: ReadOptions = {},
): UseQueryResult<ReadOutput<Name>> {
  const { environment } = useViewer();
  return useQuery({
    queryKey: readKey(name, environment, input),
    queryFn: ({ signal }) => fetchRead<ReadOutput<Name>>(name, environment, input, signal),
    placeholderData: keepPreviousData,
    refetchInterval: pollMs,
    enabled,
  });
}

type ListName = { [Name in ReadName]: ReadOutput<Name> extends Page ? Name : never }[ReadName];
type Page = { data: unknown[]; nextCursor: string | null };
type Rows<Name extends ListName> = ReadOutput<Name> extends { data: infer List } ? List : never;

/** A list that grows by `fetchNextPage()`. Its `data` is every row so far. */
export function useReadPages<Name extends ListName>(
  name: Name,
  input: ReadInput<Name> & object,
  { pollMs = DEFAULT_POLL_MS, enabled = true }: ReadOptions = {},
): UseInfiniteQueryResult<Rows<Name>> {
  const { environment } = useViewer();
  const firstPageKey = readKey(name, environment, input);
  const prefetched = useQueryClient().getQueryState<Page>(firstPageKey);
  return useInfiniteQuery({
    queryKey: [...firstPageKey, "pages"],
    queryFn: ({ pageParam, signal }) => fetchRead<Page>(name, environment, { ...input, cursor: pageParam }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page: Page) => page.nextCursor,
    initialData: prefetched?.data && { pages: [prefetched.data], pageParams: [undefined] },
    initialDataUpdatedAt: prefetched?.dataUpdatedAt,
    select: ({ pages }: InfiniteData<Page>) => pages.flatMap((page) => page.data) as Rows<Name>,
    placeholderData: keepPreviousData,
    refetchInterval: pollMs,
    enabled,
  });
}
