import type { Database } from '../../base/database/database.ts';
import type { ApiKeyRow } from '../rows.ts';
import { addToHistory, type HistoryNote } from './history.ts';

/** Only a key that someone holds is in the history. Those that the proxy and the browsers use are left out. */
export async function addKeyToHistory(
  trx: Database,
  key: ApiKeyRow,
  action: HistoryNote['action'],
  now: number,
  by?: HistoryNote['by'],
): Promise<void> {
  if (key.is_of_session || key.origin === 'sign_in') return;
  const person = trx.selectFrom('people').select('email').where('id', '=', key.person_id);
  const { email = 'nobody' } = (key.person_id && (await person.executeTakeFirst())) || {};
  const type = key.kind === 'mcp_client' ? 'client' : 'key';
  const details = [`kind: ${key.kind}`, `person: ${email}`];
  await addToHistory(trx, { type, action, subject: key, details, by }, now);
}
