import type { Database } from '../../base/database/database.ts';
import { addToHistory, type HistoryNote } from '../../tenancy/history/history.ts';
import { emailOf } from '../../tenancy/people/people.ts';
import type { AccountRow } from './rows.ts';

type Named = Pick<AccountRow, 'id' | 'workspace_id' | 'user_id' | 'toolkit' | 'alias'> & {
  person_id?: string | null;
};

/** An account is in the history from when it is first connected. A refreshed token is no change. */
export async function addAccountToHistory(
  trx: Database,
  { id, workspace_id, user_id, person_id = null, toolkit, alias }: Named,
  { action, details = [] }: Pick<HistoryNote, 'action' | 'details'>,
  now: number,
): Promise<void> {
  const subject = { id, workspace_id, name: alias ? `${toolkit} (${alias})` : toolkit };
  const email = await emailOf(trx, person_id);
  const whose = user_id === workspace_id ? [] : [email ? `personal: ${email}` : `user_id: ${user_id}`];
  return addToHistory(trx, { type: 'account', action, subject, details: [...details, ...whose] }, now);
}

/** `before` is the account as it was, if there was one. */
export function connectionNote(
  before: AccountRow | undefined,
  { userInfo }: { userInfo: { name: string } | undefined },
): Pick<HistoryNote, 'action' | 'details'> {
  const details = [userInfo ? `connected as ${userInfo.name}` : 'connected'];
  return { action: before?.connected_at ? 'changed' : 'created', details };
}
