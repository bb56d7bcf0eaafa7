import { TollgateError } from '../../base/errors.ts';
import { BUILT_IN_DOMAIN } from '../../egress/bindings.ts';
import { isUnder, mayClimb } from '../../egress/paths.ts';
import type { EgressRequest } from '../../egress/request.ts';
import { VERI_SERVER } from '../environments/tools.ts';

/** The name under which a sandbox with `tools.veri` reaches this server. */
export const VERI_HOST = `${VERI_SERVER}.${BUILT_IN_DOMAIN}`;
export const VERI_URL = `https://${VERI_HOST}`;
export const VERI_MCP_PATH = '/mcp';

const REACHABLE = [
  VERI_MCP_PATH,
  '/v1/me',
  '/v1/gpu/catalog',
  '/v1/cost/estimate',
  '/v1/regions',
  '/v1/training_jobs',
  '/v1/deployments',
  '/v1/datasets',
  '/v1/models',
];

/**
 * Each route holds a session key to its scope, but one that needs no key never looks at it. So the rest of the
 * server, with its sign-in pages and its webhooks, is closed here. So are cookies, which stand for other keys.
 */
export function requireSessionScope({ path, headers }: EgressRequest): void {
  if (mayClimb(path) || !REACHABLE.some((prefix) => isUnder(path, prefix))) {
    throw new TollgateError('session_key_scope', `A session key reaches only: ${REACHABLE.join(', ')}.`);
  }
  if (headers.some(([name]) => name === 'cookie')) {
    throw new TollgateError(
      'host_not_allowed',
      `${VERI_HOST} is reachable with this session's placeholder, and with no cookie. Remove the header.`,
    );
  }
}
