// A provider is asked about someone only when they sign in, and a key can make further keys and sign-ins. So with a
// provider, each person's access has an end that none of their keys outlasts, and only a sign-in there moves it on.

import type { Database } from '../../base/database/database.ts';
import { findRow, updateRows } from '../../base/database/queries.ts';

/** The earlier of `wanted` and the end of the person's access. Null stands for never. */
export async function withinAccess(
  db: Database,
  personId: string | null,
  wanted: number | null,
): Promise<number | null> {
  const person = personId === null ? undefined : await findRow(db, 'people', { id: personId });
  const end = person?.access_ends_at ?? null;
  return end === null ? wanted : Math.min(end, wanted ?? end);
}

/** Call it in a transaction. A key that has expired works again if the end moves on. */
export async function setAccessEnd(trx: Database, personId: string, end: number): Promise<void> {
  await updateRows(trx, 'people', { id: personId }, { access_ends_at: end });
  await trx
    .updateTable('api_keys')
    .set({ expires_at: end })
    .where((key) => key.and({ person_id: personId, is_of_session: 0 }))
    // A login and an MCP client have terms of their own, which this only shortens.
    .where((key) => key.not(key.or({ origin: 'login', kind: 'mcp_client' })).or('expires_at', '>', end))
    .execute();
}
