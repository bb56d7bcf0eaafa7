import {
  keepPreviousData,
  QueryClient,
  type UseMutationResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { ApiError } from '../../src/client/api-error.ts';
import type { Item, JsonLine, Line, ListLine, Params, Reply } from '../../src/client/calls.ts';
import { addressOf } from '../../src/client/transport.ts';
import { api } from './api.ts';

/** How often, in milliseconds, a page asks again for what others may change. */
export const LIVE = { refetchInterval: 3000 };

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server may well be on this machine, where being offline makes no difference.
      networkMode: 'always',
      retry: (count, error) => count < 1 && error instanceof ApiError && error.status === undefined,
    },
    // What a form sent may be a secret, so it is not kept.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

export interface Loading<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

export interface LoadingList<Item> extends Loading<Item[]> {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

interface Options {
  enabled?: boolean;
  refetchInterval?: number | false;
  staleTime?: number;
  gcTime?: number;
  placeholderData?: typeof keepPreviousData;
}

type ReadArguments<L extends Line> = NoInfer<
  Record<never, never> extends Params<L>
    ? [params?: Params<L>, options?: Options]
    : [params: Params<L>, options?: Options]
>;

/** For a query that changes as someone types: the old answer stays until the new one has come. */
export const STEADY = { placeholderData: keepPreviousData };

export function useGet<L extends JsonLine & `GET ${string}`>(
  line: L,
  ...[params, options]: ReadArguments<L>
): Loading<Reply<L>> {
  return useQuery<Reply<L>>({
    queryKey: [line, params ?? {}],
    queryFn: ({ signal }) => api.callUnchecked(...addressOf(line, params), undefined, { signal }),
    ...options,
  });
}

/** A list, a page at a time: for a view that offers the next page, as `Paged` does. */
export function useList<L extends ListLine>(
  line: L,
  ...[params, options]: ReadArguments<L>
): LoadingList<Item<L>> {
  const { data, error, refetch, hasNextPage, isFetchingNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [line, params ?? {}, 'pages'],
    initialPageParam: {},
    queryFn: ({ pageParam, signal }) => api.page(line, params, pageParam, { signal }),
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
    ...options,
  });
  return { data, error, refetch, hasNextPage, isFetchingNextPage, fetchNextPage };
}

/** Every page of a list: for choices, counts and searches. No limit makes one page enough, as large items shorten it. */
export function useWholeList<L extends ListLine>(
  line: L,
  ...[params, options]: ReadArguments<L>
): Loading<Item<L>[]> {
  return useQuery<Item<L>[]>({
    queryKey: [line, params ?? {}, 'whole'],
    queryFn: ({ signal }) => Array.fromAsync(api.items(line, params, { signal })),
    ...options,
  });
}

/** A change on the server. Whatever is on the page is read again afterwards. */
export function useAction<Result, Input = void>(
  act: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({ mutationFn: act, onSettled: () => void queryClient.invalidateQueries() });
}

export function useDebounced<Value>(value: Value, ms = 250): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}
