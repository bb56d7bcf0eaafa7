import { z } from 'zod';
import { MINUTE, SECOND } from '../../../base/clock.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Chore } from '../../../base/work/chores.ts';
import type { HostedDeletionRow } from '../rows.ts';
import { ComposioApi, type ComposioApiParts, resultOf } from './api.ts';

export type HostedSessionParts = ComposioApiParts & Parts<'db' | 'clock' | 'log' | 'stop'>;

const SESSIONS = '/tool_router/session';
/** Short, because the end of a session waits for the first try, and a server that is stopping waits for any try. */
const TIME_TO_DELETE_MS = 5 * SECOND;
const LONGEST_PAUSE_MS = 10 * MINUTE;
const RETRIES_AT_ONCE = 20;

/** Ids go into paths. */
export const composioId = z.string().regex(/^[\w-]+$/);

const createdSchema = z.object({
  session_id: composioId,
  mcp: z.object({ url: z.string() }).catch({ url: '' }),
});

export function sessionPath(id: string): string {
  return `${SESSIONS}/${id}`;
}

export function createHostedSession(api: ComposioApi, body: object): Promise<z.infer<typeof createdSchema>> {
  return api.call(createdSchema, 'POST', SESSIONS, { body });
}

/** Stores the deletion before it is tried, so that a chore repeats it until Composio has taken it. */
export async function deleteHostedSession(
  parts: HostedSessionParts,
  id: string,
  origin: string,
): Promise<void> {
  const deletion: HostedDeletionRow = { id, origin, attempts: 0, due_at: parts.clock.now() };
  await parts.db
    .insertInto('hosted_deletions')
    .values(deletion)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await attempt(parts, deletion);
}

export const hostedSessionChores: Chore<HostedSessionParts>[] = [
  { name: 'sessions', until: 'stopping', alsoAt: 'start', run: retryHostedDeletions },
];

/** In the background, so that an outage holds up no other chore. */
async function retryHostedDeletions(parts: HostedSessionParts): Promise<void> {
  const due = await parts.db
    .selectFrom('hosted_deletions')
    .selectAll()
    .where('due_at', '<=', parts.clock.now())
    .orderBy('due_at')
    .limit(RETRIES_AT_ONCE)
    .execute();
  for (const deletion of due) parts.stop.inBackground(attempt(parts, deletion));
}

async function attempt(parts: HostedSessionParts, deletion: HostedDeletionRow): Promise<void> {
  const { id, origin, attempts } = deletion;
  const { db, clock, log } = parts;
  try {
    const due_at = clock.now() + Math.min(2 ** attempts * SECOND, LONGEST_PAUSE_MS);
    // If several servers find the deletion due, only one of them wins this update.
    const { numUpdatedRows } = await db
      .updateTable('hosted_deletions')
      .set({ attempts: attempts + 1, due_at })
      .where((row) => row.and({ id, attempts }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return;
    const api = new ComposioApi(parts, origin);
    const reply = await api.send('DELETE', sessionPath(id), { timeoutMs: TIME_TO_DELETE_MS });
    // A 404 that is not Composio's own comes from something in front of it.
    if (reply.status !== 404 || reply.json === undefined) resultOf(z.unknown(), reply);
    await db.deleteFrom('hosted_deletions').where('id', '=', id).execute();
  } catch (err) {
    log.warn({ err, tool_session: id }, 'could not delete a Composio session yet');
  }
}
