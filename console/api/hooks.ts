import { print } from "@0no-co/graphql.web";
import { notifications } from "@mantine/notifications";
import {
  keepPreviousData,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useEffect } from "react";
import { refresh } from "./cache";
import type { ApiError } from "./errors";
import type { Operation, ResultOf, VariablesOf } from "./graphql";
import { request } from "./request";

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

export function useGraph<Result, Variables>(
  query: Operation<Result, Variables>,
  variables: NoInfer<Variables>,
  { keepPrevious, once, ...options }: QueryOptions = {},
): UseQueryResult<Result> {
  return useQuery<Result>({
    queryKey: [print(query), variables],
    queryFn: () => request(query, variables),
    ...(once && { staleTime: "static", gcTime: 0 }),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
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
  { keepPrevious, ...options }: ReadOptions = {},
): Pages<Node> {
  return useInfiniteQuery({
    queryKey: [print(query), variables, "pages"],
    queryFn: async ({ pageParam }) => connectionOf(await request(query, { ...variables, after: pageParam })),
    initialPageParam: null as string | null,
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    select: ({ pages }) => pages.flatMap(({ nodes }) => nodes),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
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

interface ChangeOptions<Result> {
  /** A toast to show when it has succeeded. */
  done?: string;
  /** The caller shows a refusal itself, with `<ErrorAlert>`, in place of a toast. */
  inline?: boolean;
  onSuccess?: (result: Result) => void;
  /** `onSuccess` loads another page, so there is nothing to read again. */
  leavesPage?: boolean;
}

export type Change<Mutation> = UseMutationResult<ResultOf<Mutation>, ApiError, VariablesOf<Mutation>>;

/** A mutation. Whatever comes of it, the screen is read again before it counts as finished. */
export function useChange<Result, Variables>(
  mutation: Operation<Result, Variables>,
  { done, inline, onSuccess, leavesPage }: ChangeOptions<Result> = {},
): UseMutationResult<Result, ApiError, Variables> {
  return useMutation({
    mutationFn: (variables: Variables) => request(mutation, variables),
    onSuccess(result) {
      if (done) notifications.show({ message: done, color: "green", role: "status" });
      onSuccess?.(result);
    },
    onError(error) {
      if (!inline) notifications.show({ message: error.message, color: "red", autoClose: 8000 });
    },
    onSettled: leavesPage ? undefined : refresh,
  });
}
