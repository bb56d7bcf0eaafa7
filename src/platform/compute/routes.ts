import type { Parts } from '../../base/parts.ts';
import type { Route } from '../../tenancy/route.ts';
import { tenancyRoutes } from '../../tenancy/routes.ts';
import type { SessionKeyRoute } from '../sessions/session-key.ts';
import { artifactRoutes } from './artifacts/routes.ts';
import type { InferenceParts } from './deployments/inference.ts';
import { deploymentRoutes } from './deployments/routes.ts';
import { hardwareRoutes } from './hardware/routes.ts';
import { jobRoutes } from './jobs/routes.ts';
import { mcpRoutes } from './mcp/routes.ts';
import { TOOLS, toolName } from './mcp/tools.ts';

export function computeRoutes(parts: InferenceParts & Parts<'publicUrl'>) {
  const routes = [
    ...hardwareRoutes(parts),
    ...artifactRoutes(parts),
    ...jobRoutes(parts),
    ...deploymentRoutes(parts),
  ];
  // Of tenancy's routes, only /v1/me has a tool.
  return [...routes, ...mcpRoutes(parts, [...tenancyRoutes(parts), ...routes])];
}

/** The routes that declare themselves open to session keys. */
export function sessionKeyRoutesIn(routes: Route[]): SessionKeyRoute[] {
  return routes
    .filter(({ keys }) => keys !== 'none needed' && keys.includes('session_key'))
    .map(({ method, path, name }) => ({
      method,
      // The server reads a backslash as a slash, and nothing after a "#".
      path: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/\\\\#]+')}$`),
      tool: name in TOOLS ? toolName(name) : undefined,
    }));
}
