import { findRow } from '../../../base/database/queries.ts';
import type { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { type Caller, callerOf, memberIdOf } from '../../../tenancy/keys.ts';
import type { Route } from '../../../tenancy/route.ts';
import { OWNERSHIP, type Right, refusalOf, requireRight } from './rights.ts';

const SESSION_PATH = /^\/v1\/sessions\/\{(\w+)\}(.*)/;

/** A route that is not named here needs `view` if it is a GET, and otherwise `work`. */
const NEEDS: Record<string, Right> = {
  'POST /changes/snapshots': 'view',
  'POST /changes/commits': 'view',
  'POST /interrupt': 'stop',
  'POST /pause': 'stop',
  'POST /stop': 'stop',
  // Its handler asks for more, unless it only lifts an admin's hold.
  'POST /resume': 'stop',
  'PUT /shares/{person}': 'manage',
  'DELETE /shares/{person}': 'manage',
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
  await requireRight(db, caller, session, right);
  const isOwner = caller.personId === session.person_id;
  if (!caller.personId || (right === 'view' && (isOwner || !memberIdOf(caller)))) return caller;

  // A share can be taken back, a key barred, and a session held by an admin.
  async function lapse(): Promise<TollgateError | undefined> {
    const key = await findRow(db, 'api_keys', { id: caller.keyId });
    const now = await db.selectFrom('sessions').select(OWNERSHIP).where('id', '=', id).executeTakeFirst();
    return key && now && refusalOf(db, callerOf(key), now, right);
  }
  return { ...caller, lapse };
}
