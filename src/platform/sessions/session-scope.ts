import { invalidField, TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import { mayClimb } from '../../egress/paths.ts';
import type { EgressRequest } from '../../egress/request.ts';
import { tenancyRoutes } from '../../tenancy/routes.ts';
import { TOOLS, toolName } from '../compute/mcp/tools.ts';
import { computeRoutes } from '../compute/routes.ts';
import { VERI_HOST, VERI_SERVER } from '../environments/tools.ts';
import { type Permissions, parseMcpRule, permitsMcpTool } from '../harnesses/permissions.ts';
import type { Platform } from '../platform.ts';
import { toolDenied } from './mcp-rules.ts';

/** A route that declares itself open to session keys. */
interface Operation {
  method: string;
  path: RegExp;
  /** The MCP tool that does the same. */
  tool: string | undefined;
}

const operations = new WeakMap<Platform, Operation[]>();

/**
 * Each route holds a session key to its scope, but one that needs no key never looks at it. So the rest of the
 * server, with its sign-in pages and its webhooks, is closed here. So are cookies, which stand for other keys.
 */
export function requireSessionScope(
  platform: Platform,
  permissions: Permissions,
  request: EgressRequest,
): void {
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const operation = operationsOf(platform).find(
    (each) => each.method === method && each.path.test(request.path),
  );
  if (!operation || mayClimb(request.path)) {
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

/** A mistyped rule would let its tool run. */
export function checkVeriRule(text: string, param: string): void {
  const { server, tool } = parseMcpRule(text) ?? {};
  const tools = Object.keys(TOOLS).map(toolName);
  if (server !== VERI_SERVER || tool === undefined || tools.includes(tool)) return;
  throw invalidField(param, `has "${text}", but ${server} has no tool "${tool}".${didYouMean(tool, tools)}`);
}

function operationsOf(platform: Platform): Operation[] {
  const known =
    operations.get(platform) ??
    [...tenancyRoutes(platform), ...computeRoutes(platform)]
      .filter(({ keys }) => keys !== 'none needed' && keys.includes('session_key'))
      .map(({ method, path, name }) => ({
        method,
        // The server reads a backslash as a slash, and nothing after a "#".
        path: new RegExp(`^${path.replace(/\{\w+\}/g, '[^/\\\\#]+')}$`),
        tool: name in TOOLS ? toolName(name) : undefined,
      }));
  operations.set(platform, known);
  return known;
}
