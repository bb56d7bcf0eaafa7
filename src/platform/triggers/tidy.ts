import { SECOND } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import { close } from '../sessions/status.ts';

const ROWS_PER_ROUND = 1000;
/** A new session is idle for a moment before its run starts. */
const TIME_TO_START_MS = 60 * SECOND;

/** Ends the triggered sessions that have rested long enough, unless an approval may still start a run in them. */
export async function endRestingSessions({
  db,
  clock,
  sessions,
}: Parts<'db' | 'clock' | 'sessions'>): Promise<void> {
  const now = clock.now();
  const resting = await db
    .selectFrom('triggered_sessions')
    .innerJoin('sessions', 'sessions.id', 'session_id')
    .select(['id', 'last_seq'])
    .where('busy_since', 'is', null)
    .where(({ eb, or, and, not, exists, selectFrom }) => {
      const runs = selectFrom('runs').select('runs.id').whereRef('runs.session_id', '=', 'sessions.id');
      const openApprovals = selectFrom('approvals')
        .select('approvals.id')
        .whereRef('owner_id', '=', 'sessions.id')
        .where('open_for', 'is not', null)
        .where('follow_up_run_id', 'is', null);
      return or([
        eb('status', 'in', ['ended', 'failed']),
        and([
          eb(eb('updated_at', '+', eb.ref('keep_ms')), '<=', now),
          or([exists(runs), eb('created_at', '<=', now - TIME_TO_START_MS)]),
          not(exists(openApprovals)),
        ]),
      ]);
    })
    .limit(ROWS_PER_ROUND)
    .execute();

  for (const { id, last_seq } of resting) {
    // The sessions' own chore then deletes its files.
    await sessions.change(id, async (change) => {
      if (change.session.last_seq !== last_seq || change.session.busy_since !== null) return;
      await close(change);
      await change.trx.deleteFrom('triggered_sessions').where('session_id', '=', id).execute();
    });
  }
}
