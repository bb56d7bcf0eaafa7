import type { SelectQueryBuilder } from 'kysely';
import type { Database } from '../../../base/database/database.ts';
import type { Tables } from '../../../base/database/tables.ts';
import { notFound, TollgateError } from '../../../base/errors.ts';
import { type Actor, memberIdOf } from '../../../tenancy/keys.ts';
import { begunWithOwnKey } from '../personal-accounts.ts';
import type { SessionRow } from '../rows.ts';
import { EVERYONE, type ShareRow } from './rows.ts';

/**
 * `view` reads. `stop` halts work. `work` is anything that steers the agent, such as a prompt, a command or a file.
 * `manage` ends the session, shares it or changes its limits.
 */
export const RIGHTS = ['view', 'stop', 'work', 'manage'] as const;

export type Right = (typeof RIGHTS)[number];

/** What decides who may do what in a session, besides its shares. */
export const OWNERSHIP = ['id', 'person_id', 'has_personal_accounts', 'is_held_by_admin'] as const;

type Owned = Pick<SessionRow, (typeof OWNERSHIP)[number]>;

const SHARED: Record<ShareRow['access'], Right[]> = { view: ['view'], work: ['view', 'stop', 'work'] };

/** Whether the personal accounts of `personId` open for this key. */
export function isPersonThemselves(actor: Actor, personId: string | null): boolean {
  return personId !== null && actor.personId === personId && actor.standing !== 'barred';
}

/** Reads the shares of all these sessions at once, and then tells what the actor may do in each. */
export async function rightsAmong(
  db: Database,
  actor: Actor,
  sessions: Owned[],
): Promise<(session: Owned) => Right[]> {
  const memberId = memberIdOf(actor);
  const others = sessions.filter(({ person_id }) => person_id !== memberId).map(({ id }) => id);
  const shares =
    memberId && others.length > 0
      ? await sharesWith(db, memberId).select('access').where('session_id', 'in', others).execute()
      : [];
  const sharesBySession = Map.groupBy(shares, ({ session_id }) => session_id);
  const barIn = await barsToWork(db, actor, sessions);

  return (session) => {
    const shared = sharesBySession.get(session.id)?.flatMap(({ access }) => SHARED[access]) ?? [];
    const hasAll = !memberId || memberId === session.person_id;
    return RIGHTS.filter((right) => hasAll || shared.includes(right)).filter(
      (right) => right !== 'work' || !barIn(session),
    );
  };
}

/** Why the actor may not do this, if they may not. A session that they cannot view does not exist for them. */
export async function refusalOf(
  db: Database,
  actor: Actor,
  session: Owned,
  right: Right,
): Promise<TollgateError | undefined> {
  const rights = (await rightsAmong(db, actor, [session]))(session);
  if (rights.includes(right)) return undefined;
  if (!rights.includes('view')) return notFound('session', session.id);
  if (right === 'manage') return denied("Only the session's owner or an admin may do this. Ask one of them.");
  const bar = right === 'work' && (await barsToWork(db, actor, [session]))(session);
  return denied(
    bar || 'This session is shared with you only to view. To work in it, ask its owner or an admin.',
  );
}

/** Call it in the transaction that starts work, so that nothing which changed since the request began is missed. */
export async function requireRight(db: Database, actor: Actor, session: Owned, right: Right): Promise<void> {
  const refusal = await refusalOf(db, actor, session, right);
  if (refusal) throw refusal;
}

/** Tells what keeps the actor from working in each of these sessions, however it is shared. */
async function barsToWork(
  db: Database,
  actor: Actor,
  sessions: Owned[],
): Promise<(session: Owned) => string | undefined> {
  // A given key may be barred later, but what it left in the session would stay, and act through the person's accounts.
  const personal = sessions.flatMap(({ id, has_personal_accounts }) => (has_personal_accounts ? id : []));
  const needOwnKey = actor.standing === 'given' ? await begunWithOwnKey(db, personal) : [];

  return ({ id, person_id, has_personal_accounts, is_held_by_admin }) => {
    if (has_personal_accounts && (!isPersonThemselves(actor, person_id) || needOwnKey.includes(id))) {
      return actor.personId === person_id
        ? 'This session acts through your personal accounts, and someone else made this key. Use a key of your own, as from: tollgate login'
        : "This session acts through its owner's personal accounts, so only they may work in it. Start a session of your own.";
    }
    if (!is_held_by_admin || !memberIdOf(actor)) return undefined;
    return `An admin has paused this session or stopped its run. Ask one to resume it, with: tollgate sessions resume ${id}`;
  };
}

function denied(message: string): TollgateError {
  return new TollgateError('permission_denied', message);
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
