import type { Route } from '../../tenancy/route.ts';
import type { SessionKeyRoute } from '../sessions/session-key.ts';
import { TOOLS, toolName } from './mcp/tools.ts';

/** Those of `routes` that declare themselves open to session keys. */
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
