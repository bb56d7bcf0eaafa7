import type { KeyKind } from '../../tenancy/keys.ts';
import { ADMINS } from '../../tenancy/route.ts';

/** For the routes that `tools.veri` opens to an agent. */
export const ADMINS_AND_AGENTS: readonly KeyKind[] = [...ADMINS, 'session_key'];

/** The headers that hold a request's key, for a call that is made on its behalf. */
export function keyHeadersOf({ headers }: Request): Record<string, string> {
  return Object.fromEntries(
    [...headers].filter(([name]) => name === 'authorization' || name === 'x-api-key'),
  );
}
