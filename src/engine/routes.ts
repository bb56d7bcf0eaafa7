import type { Route } from '../tenancy/route.ts';
import { accountRoutes } from './api/accounts.ts';
import { authConfigRoutes } from './api/auth-configs.ts';
import { underEachPrefix } from './api/prefixes.ts';
import { sessionToolRoutes } from './api/session-tools.ts';
import { sessionRoutes } from './api/sessions.ts';
import { toolkitRoutes } from './api/toolkits.ts';
import { toolRoutes } from './api/tools.ts';
import type { Engine } from './engine.ts';
import { importRoutes } from './importers/routes.ts';
import { linkRoutes } from './links/routes.ts';
import { mcpRoutes } from './mcp.ts';
import { skillRoutes } from './skills/routes.ts';
import { triggerRoutes } from './triggers/routes.ts';
import { workbenchRoutes } from './workbench/routes.ts';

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
    ...underEachPrefix(composioRoutes),
    ...mcpRoutes(engine),
    ...linkRoutes(engine),
    ...skillRoutes(engine),
    ...workbenchRoutes(engine),
    ...triggerRoutes(engine),
    ...importRoutes(engine),
  ];
}
