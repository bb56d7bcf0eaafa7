import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Line, Params } from '../../../src/client/calls.ts';
import { DEPENDENT_HEADINGS } from '../../../src/client/dependent-headings.ts';
import type { Dependent } from '../../../src/platform/dependents/wire.ts';
import { api } from '../api.ts';
import { Facts } from './page.tsx';
import { Loaded } from './states.tsx';

type DependentsLine = Line & `${string}/dependents`;

/** A request for what would stop working without a thing. */
export type DependentsRequest = { [L in DependentsLine]: [line: L, params: Params<L>] }[DependentsLine];

export function Dependents({ request: [line, params] }: { request: DependentsRequest }): ReactNode {
  const query = useQuery({
    queryKey: [line, params],
    queryFn: ({ signal }) => api.call(line, params, undefined, { signal }),
    // An earlier answer must not be shown as the present one, and there is none once the thing is deleted.
    gcTime: 0,
    staleTime: 'static',
  });
  return (
    <Loaded query={query}>
      {({ dependents }) =>
        dependents.length === 0 ? (
          <p className="quiet">Nothing depends on it.</p>
        ) : (
          <div className="notice warn">
            <div className="stack">
              <strong>These depend on it</strong>
              <Facts of={namesByKind(dependents)} />
            </div>
          </div>
        )
      }
    </Loaded>
  );
}

function namesByKind(dependents: Dependent[]): Record<string, string> {
  const kinds = Map.groupBy(dependents, ({ object }) => DEPENDENT_HEADINGS[object]);
  const names = (all: Dependent[]): string =>
    Array.from(
      Map.groupBy(all, ({ name }) => name),
      ([name, { length }]) => (length > 1 ? `${name} (${length})` : name),
    ).join(', ');
  return Object.fromEntries(Array.from(kinds, ([heading, all]) => [heading, names(all)]));
}
