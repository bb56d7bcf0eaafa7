import type { Route } from '../../tenancy/route.ts';

const API_VERSIONS = ['v3.1', 'v3'];

/** Composio's routes are declared without their prefix, and served under each. */
export function underEachPrefix(routes: Route[]): Route[] {
  return API_VERSIONS.flatMap((version) =>
    routes.map((route) => ({
      ...route,
      path: `/api/${version}${route.path}`,
      name: route.name + version.replace('.', '').toUpperCase(),
    })),
  );
}
