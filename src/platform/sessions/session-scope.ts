import { TollgateError } from '../../base/errors.ts';
import type { Parts } from '../../base/parts.ts';
import { mayTraverseUp } from '../../egress/paths.ts';
import type { EgressRequest } from '../../egress/request.ts';
import { VERI_HOST, VERI_SERVER } from '../environments/tools.ts';
import { type Permissions, permitsMcpTool } from '../harnesses/permissions.ts';
import { toolDenied } from './mcp-rules.ts';

/**
 * Each route holds a session key to its scope, but one that needs no key never looks at it. So the rest of the
 * server, with its sign-in pages and its webhooks, is closed here. So are cookies, which stand for other keys.
 */
export function requireSessionScope(
  parts: Parts<'sessionKeyRoutes'>,
  permissions: Permissions,
  request: EgressRequest,
): void {
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const operation = parts
    .sessionKeyRoutes()
    .find((each) => each.method === method && each.path.test(request.path));
  if (!operation || mayTraverseUp(request.path)) {
    throw new TollgateError(
      'session_key_scope',
      'A session key may not do this. It reaches only /mcp, /v1/me, the GPU catalog, estimates, regions, datasets, training jobs, models and deployments.',
    );
  }
  if (request.headers.some(([name]) => name === 'cookie')) {
    throw new TollgateError(
      'host_not_allowed',
      `${VERI_HOST} is reachable with this session's placeholder, and with no cookie. Remove the header.`,
    );
  }
  // Or a shell could do over REST what a rule denies over MCP.
  if (operation.tool && !permitsMcpTool(permissions, VERI_SERVER, operation.tool)) {
    throw toolDenied(VERI_SERVER, operation.tool);
  }
}
