import { print } from "@0no-co/graphql.web";
import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useEffect } from "react";
import { type ApiError, isOutage } from "./errors";
import type { Operation } from "./graphql";
import { request } from "./request";

/** Someone else's change, or a loss of access, shows within this time. */
const REREAD_MS = 10_000;
const RECOVER_MS = 2_000;

interface ReadOptions {
  enabled?: boolean;
  refetchInterval?: number | false;
  /** Shows the last result while other variables load, as a search box wants. */
  keepPrevious?: boolean;
}

interface QueryOptions extends ReadOptions {
  /** For a costly query: it is not read again while it is on the screen, and not kept afterwards. */
  once?: boolean;
}

/** What could not be read in an outage is soon tried again. */
export function rereading(
  everyMs: number | false,
): (query: { state: { error: ApiError | null } }) => number | false {
  return ({ state: { error } }) => (error && isOutage(error) ? RECOVER_MS : everyMs);
}

export function useGraph<Result, Variables>(
  query: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  { keepPrevious, once, refetchInterval = !once && REREAD_MS, enabled }: QueryOptions = {},
): UseQueryResult<Result> {
  return useQuery<Result>({
    queryKey: [print(query), variables],
    queryFn: () => request(query, variables),
    ...(once && { staleTime: "static", gcTime: 0 }),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: rereading(refetchInterval),
    enabled,
  });
}

interface Connection<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export type Pages<Node> = UseInfiniteQueryResult<Node[]>;

/** Reads a connection a page at a time. The query takes `$after`, and `data` is the nodes so far. */
export function usePages<Result, Variables extends { after?: string | null }, Node>(
  query: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  connectionOf: (result: Result) => Connection<Node>,
  { keepPrevious, refetchInterval = false, enabled }: ReadOptions = {},
): Pages<Node> {
  return useInfiniteQuery({
    queryKey: [print(query), variables, "pages"],
    queryFn: async ({ pageParam }) => connectionOf(await request(query, { ...variables, after: pageParam })),
    initialPageParam: null as string | null,
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    select: ({ pages }) => pages.flatMap(({ nodes }) => nodes),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: rereading(refetchInterval),
    enabled,
  });
}

/** As `usePages`, but it goes on to the last page by itself. */
export const useAllPages: typeof usePages = (...args) => {
  const pages = usePages(...args);
  const { hasNextPage, isFetching, isError, fetchNextPage } = pages;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return pages;
};

export { type Change, useChange, useUnkeyedChange } from "./change";
