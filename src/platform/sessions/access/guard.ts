import { findRow } from '../../../base/database/queries.ts';
import type { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { type Caller, callerOf } from '../../../tenancy/keys.ts';
import type { Route } from '../../../tenancy/route.ts';
import { type Right, refusalOf } from './rights.ts';

const SESSION_PATH = /^\/v1\/sessions\/\{(\w+)\}(.*)/;

/** A route that is not named here needs `view` if it is a GET, and otherwise `work`. */
const NEEDS: Record<string, Right> = {
  'POST /changes/snapshots': 'view',
  'POST /changes/commits': 'view',
  'POST /interrupt': 'stop',
  'POST /pause': 'stop',
  'POST /stop': 'stop',
  'POST /end': 'manage',
  'PATCH ': 'manage',
};

/**
 * Guards every route of one session, whichever subject declares it. The replica that a request reaches checks it, before
 * it passes anything to another.
 */
export function withSessionGuard(parts: Parts<'db' | 'sessions'>, routes: Route[]): Route[] {
  return routes.map((route): Route => {
    const [, param, rest] = SESSION_PATH.exec(route.path) ?? [];
    if (!param) return route;
    const right = NEEDS[`${route.method} ${rest}`] ?? (route.method === 'GET' ? 'view' : 'work');
    return { ...route, guard: (caller, params) => admit(parts, caller, params[param] ?? '', right) };
  });
}

async function admit(
  { db, sessions }: Parts<'db' | 'sessions'>,
  caller: Caller,
  id: string,
  right: Right,
): Promise<Caller> {
  const session = await sessions.get(caller.workspaceId, id);
  const refusal = await refusalOf(db, caller, session, right);
  if (refusal) throw refusal;
  const isForGood = !caller.personId || (caller.personId === session.person_id && caller.standing === 'own');
  if (isForGood) return caller;

  // The key is read again too, since it may have been barred, or its person given another role.
  async function lapse(): Promise<TollgateError | undefined> {
    const key = await findRow(db, 'api_keys', { id: caller.keyId });
    return key && refusalOf(db, callerOf(key), session, right);
  }
  return { ...caller, lapse };
}
