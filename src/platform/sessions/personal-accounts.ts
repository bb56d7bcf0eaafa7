import type { Database } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import { type User, workspaceUser } from '../../engine/accounts/accounts.ts';
import type { SessionRow } from './rows.ts';

/** Whose accounts the session uses. A person's open through its tool session's key, so they shut when that is barred. */
export async function userOfSession(db: Database, session: SessionRow): Promise<User> {
  const { workspace_id: workspaceId, person_id, has_personal_accounts, tool_session_id } = session;
  if (!has_personal_accounts) return workspaceUser(workspaceId);
  const key = await findRow(db, 'api_keys', { subject_id: tool_session_id ?? '' });
  return { workspaceId, userId: person_id ?? '', keyId: key?.id };
}

/**
 * Goes into the key of a kept clone or a setup's result, so that what personal accounts fetched reaches only a session
 * with the same accounts. Empty for the workspace's accounts.
 */
export async function personalMarksOf(db: Database, session: SessionRow): Promise<unknown[]> {
  if (!session.has_personal_accounts) return [];
  const accounts = await db
    .selectFrom('accounts')
    .select('id')
    .where('person_id', '=', session.person_id)
    .where('connected_at', 'is not', null)
    .orderBy('id')
    .execute();
  return [session.person_id, ...accounts.map(({ id }) => id)];
}

/** Of these sessions, the ids of those that their person began with a key that nobody else made. */
export async function begunWithOwnKey(db: Database, sessionIds: string[]): Promise<string[]> {
  if (sessionIds.length === 0) return [];
  const begun = await db
    .selectFrom('sessions')
    .innerJoin('api_keys', 'api_keys.subject_id', 'sessions.tool_session_id')
    .select('sessions.id')
    .where('sessions.id', 'in', sessionIds)
    .where('standing', '=', 'own')
    .execute();
  return begun.map(({ id }) => id);
}
