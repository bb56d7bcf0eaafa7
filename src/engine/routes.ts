import type { Route } from '../tenancy/route.ts';
import { accountRoutes } from './api/accounts.ts';
import { authConfigRoutes } from './api/auth-configs.ts';
import { sessionToolRoutes } from './api/session-tools.ts';
import { sessionRoutes } from './api/sessions.ts';
import { toolkitRoutes } from './api/toolkits.ts';
import { toolRoutes } from './api/tools.ts';
import type { Engine } from './engine.ts';
import { linkRoutes } from './links/routes.ts';
import { mcpRoutes } from './mcp.ts';
import { skillRoutes } from './skills/routes.ts';

const API_VERSIONS = ['v3.1', 'v3'];

export function engineRoutes(engine: Engine): Route[] {
  const composioRoutes = [
    ...sessionRoutes(engine),
    ...sessionToolRoutes(engine),
    ...toolRoutes(engine),
    ...toolkitRoutes(engine),
    ...authConfigRoutes(engine),
    ...accountRoutes(engine),
  ];
  return [
    ...API_VERSIONS.flatMap((version) => composioRoutes.map((route) => under(version, route))),
    ...mcpRoutes(engine),
    ...linkRoutes(engine),
    ...skillRoutes(engine),
  ];
}

function under(version: string, route: Route): Route {
  return {
    ...route,
    path: `/api/${version}${route.path}`,
    name: route.name + version.replace('.', '').toUpperCase(),
  };
}
