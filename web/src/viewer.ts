import { useQuery } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { api } from './api.ts';
import type { Loading } from './queries.ts';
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
  return useQuery({ queryKey: ['viewer'], queryFn: loadViewer, staleTime: 'static' });
}

async function loadViewer(): Promise<Viewer> {
  const [{ workspace, key, person }, { info, paths }] = await Promise.all([
    api.call('GET /v1/me'),
    api.call('GET /openapi.json'),
  ]);
  giveTabTo(key.id);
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
