import type { Database } from '../../base/database/database.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import type { ApprovalRow } from '../../engine/approvals/rows.ts';
import { type Caller, memberIdOf } from '../../tenancy/keys.ts';
import { isPersonThemselves, OWNERSHIP, rightsAmong } from '../sessions/access/rights.ts';

/** `deny` without `approve` only stops the call: it takes no reason, and starts no run. */
export const APPROVAL_RIGHTS = ['view', 'approve', 'deny'] as const;

type ApprovalRight = (typeof APPROVAL_RIGHTS)[number];

/** Reads what these approvals belong to, and then tells what the caller may do with each. */
export async function approvalRightsAmong(
  db: Database,
  caller: Caller,
  approvals: ApprovalRow[],
): Promise<(approval: ApprovalRow) => ApprovalRight[]> {
  if (approvals.length === 0) return () => [];
  const sessionIds = approvals.map(({ owner_id }) => owner_id ?? '');
  const sessions = await db.selectFrom('sessions').select(OWNERSHIP).where('id', 'in', sessionIds).execute();
  const rightsIn = await rightsAmong(db, caller, sessions);
  const ofSession = new Map(
    sessions.map((session): [string, ApprovalRight[]] => {
      const rights = rightsIn(session);
      if (rights.includes('work')) return [session.id, [...APPROVAL_RIGHTS]];
      if (rights.includes('stop')) return [session.id, ['view', 'deny']];
      return [session.id, rights.includes('view') ? ['view'] : []];
    }),
  );
  const accountHolders = await personalToolSessions(db, approvals);

  return ({ owner_id, person_id, tool_session_id }) => {
    if (owner_id) return ofSession.get(owner_id) ?? [];
    if (memberIdOf(caller) && caller.personId !== person_id) return [];
    const holder = accountHolders.get(tool_session_id);
    return holder && !isPersonThemselves(caller, holder) ? ['view', 'deny'] : [...APPROVAL_RIGHTS];
  };
}

/** Of the approvals' tool sessions, those that act through personal accounts, each with the person whose they are. */
async function personalToolSessions(db: Database, approvals: ApprovalRow[]): Promise<Map<string, string>> {
  const ids = approvals.map(({ tool_session_id }) => tool_session_id);
  const personal = await db
    .selectFrom('tool_sessions')
    .innerJoin('people', 'people.id', 'user_id')
    .select(['tool_sessions.id', 'user_id'])
    .where('tool_sessions.id', 'in', ids)
    .execute();
  return new Map(personal.map(({ id, user_id }) => [id, user_id]));
}

/** Throws unless the rights cover what is asked. An approval that the caller cannot view does not exist for them. */
export function requireApprovalRight(id: string, rights: ApprovalRight[], needed: ApprovalRight): void {
  if (rights.includes(needed)) return;
  if (!rights.includes('view')) throw notFound('approval', id);
  throw new TollgateError(
    'permission_denied',
    rights.includes('deny')
      ? 'You may only deny this call, and give no reason: it acts through personal accounts that this key cannot use, or an admin has stopped its session.'
      : 'Its session is shared with you only to view. To decide, ask its owner or an admin.',
  );
}
