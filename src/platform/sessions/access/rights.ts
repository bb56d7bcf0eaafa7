import type { SelectQueryBuilder } from 'kysely';
import type { Database } from '../../../base/database/database.ts';
import type { Tables } from '../../../base/database/tables.ts';
import { notFound, TollgateError } from '../../../base/errors.ts';
import { type Caller, memberIdOf } from '../../../tenancy/keys.ts';
import type { SessionRow } from '../rows.ts';
import { EVERYONE, type ShareRow } from './rows.ts';

/**
 * `view` reads. `stop` halts work. `work` is anything that steers the agent, such as a prompt, a command or a file.
 * `manage` ends the session, shares it or changes its limits.
 */
export const RIGHTS = ['view', 'stop', 'work', 'manage'] as const;

export type Right = (typeof RIGHTS)[number];

type Owned = Pick<SessionRow, 'id' | 'person_id' | 'has_personal_accounts'>;

const SHARED: Record<ShareRow['access'], Right[]> = { view: ['view'], work: ['view', 'stop', 'work'] };

/** Whether personal accounts of `personId` open for this key. */
export function isPersonThemselves(caller: Caller, personId: string | null): boolean {
  return personId !== null && caller.personId === personId && caller.standing !== 'barred';
}

/** Reads the shares of all these sessions at once, and then tells what the caller may do in each. */
export async function rightsAmong(
  db: Database,
  caller: Caller,
  sessions: Owned[],
): Promise<(session: Owned) => Right[]> {
  const memberId = memberIdOf(caller);
  const others = sessions.filter(({ person_id }) => person_id !== memberId).map(({ id }) => id);
  const shares =
    memberId && others.length > 0
      ? await sharesWith(db, memberId).select('access').where('session_id', 'in', others).execute()
      : [];
  const sharesBySession = Map.groupBy(shares, ({ session_id }) => session_id);

  return ({ id, person_id, has_personal_accounts }) => {
    const shared = sharesBySession.get(id)?.flatMap(({ access }) => SHARED[access]) ?? [];
    const rights = RIGHTS.filter((right) => !memberId || memberId === person_id || shared.includes(right));
    const mayWork = !has_personal_accounts || isPersonThemselves(caller, person_id);
    return rights.filter((right) => right !== 'work' || mayWork);
  };
}

/** Why the caller may not do this, if they may not. A session that they cannot view does not exist for them. */
export async function refusalOf(
  db: Database,
  caller: Caller,
  session: Owned,
  right: Right,
): Promise<TollgateError | undefined> {
  const rights = (await rightsAmong(db, caller, [session]))(session);
  if (rights.includes(right)) return undefined;
  if (!rights.includes('view')) return notFound('session', session.id);
  return new TollgateError('permission_denied', explainLack(caller, session, right));
}

function explainLack({ personId }: Caller, session: Owned, right: Right): string {
  if (right === 'manage') return "Only the session's owner or an admin may do this. Ask one of them.";
  if (right === 'work' && session.has_personal_accounts) {
    return personId === session.person_id
      ? 'This session acts through your personal accounts, and someone else made this key. Use a key of your own: tollgate login'
      : "This session acts through its owner's personal accounts, so only they may work in it. Start a session of your own.";
  }
  return 'This session is shared with you only to view. To work in it, ask its owner or an admin.';
}

/** The ids of the sessions that a member may view. */
export function sessionsSeenBy(
  db: Database,
  memberId: string,
): SelectQueryBuilder<Tables, 'sessions', { id: string }> {
  return db
    .selectFrom('sessions')
    .select('id')
    .where('person_id', '=', memberId)
    .unionAll(sharesWith(db, memberId).clearSelect().select('session_id as id'));
}

function sharesWith(
  db: Database,
  personId: string,
): SelectQueryBuilder<Tables, 'session_shares', { session_id: string }> {
  return db
    .selectFrom('session_shares')
    .select('session_id')
    .where('shared_with', 'in', [personId, EVERYONE]);
}
