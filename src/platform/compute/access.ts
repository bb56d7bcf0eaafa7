import type { KeyKind } from '../../tenancy/keys.ts';
import { ADMINS } from '../../tenancy/route.ts';

/** For the routes that `tools.veri` opens to an agent. */
export const ADMINS_AND_AGENTS: readonly KeyKind[] = [...ADMINS, 'session_key'];
