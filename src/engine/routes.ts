import type { Route } from '../tenancy/route.ts';
import { linkRoutes } from './accounts/links/routes.ts';
import { accountRoutes } from './composio/accounts.ts';
import { authConfigRoutes } from './composio/auth-configs.ts';
import { underEachPrefix } from './composio/prefixes.ts';
import { sessionToolRoutes } from './composio/session-tools.ts';
import { sessionRoutes } from './composio/sessions.ts';
import { toolkitRoutes } from './composio/toolkits.ts';
import { toolRoutes } from './composio/tools.ts';
import { triggerRoutes } from './composio/triggers.ts';
import { workbenchRoutes } from './composio/workbench-files.ts';
import type { Engine } from './engine.ts';
import { importRoutes } from './imports/routes.ts';
import { mcpRoutes } from './mcp/routes.ts';
import { META_TOOLS } from './meta-tools/index.ts';
import { skillRoutes } from './skills/routes.ts';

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
    ...skillRoutes(
      engine,
      META_TOOLS.map(({ slug }) => slug),
    ),
    ...workbenchRoutes(engine),
    ...triggerRoutes(engine),
    ...importRoutes(engine),
  ];
}
