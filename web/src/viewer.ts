import { useQuery } from '@tanstack/react-query';
import { createContext, use, useMemo } from 'react';
import type { Reply } from '../../src/client/calls.ts';
import { api } from './api.ts';
import { LIVE, type Loading, useGet } from './queries.ts';
import { giveTabTo } from './tab.ts';

/** Who is signed in. */
export interface Viewer {
  workspace: string;
  keyName: string;
  kind: string;
  /** Null for a key that belongs to nobody. */
  person: { id: string; email: string } | null;
  version: string;
  /** Whether this kind of key may call a route, by the route's name in the OpenAPI document. */
  may(operation: string): boolean;
}

export const ViewerContext = createContext<Viewer | undefined>(undefined);

export function useViewer(): Viewer {
  return use(ViewerContext) as Viewer;
}

export function useLoadViewer(): Loading<Viewer> {
  const {
    data: first,
    error,
    refetch,
  } = useQuery({ queryKey: ['viewer'], queryFn: load, staleTime: 'static' });
  // A person's role can change while their tab is open.
  const latest = useGet('GET /v1/me', {}, { ...LIVE, enabled: Boolean(first?.me.person) }).data;
  const data = useMemo(() => first && viewerOf(latest ?? first.me, first.document), [first, latest]);
  return { data, error, refetch };
}

type Me = Reply<'GET /v1/me'>;
type ApiDocument = Reply<'GET /openapi.json'>;

async function load(): Promise<{ me: Me; document: ApiDocument }> {
  const [me, document] = await Promise.all([api.call('GET /v1/me'), api.call('GET /openapi.json')]);
  giveTabTo(me.key.id);
  return { me, document };
}

function viewerOf({ workspace, key, person }: Me, { info, paths }: ApiDocument): Viewer {
  const audiences = [key.kind, ...(person ? ['person'] : [])];
  const allowed = new Set(
    Object.values(paths)
      .flatMap((methods) => Object.values(methods))
      .flatMap((route) =>
        route['x-key-kinds'].some((kind) => audiences.includes(kind)) ? route.operationId : [],
      ),
  );
  return {
    workspace: workspace.name,
    keyName: key.name,
    kind: key.kind,
    person,
    version: info.version,
    may: (name) => allowed.has(name),
  };
}
