import { daysAgo } from '../../base/clock.ts';
import { BATCH_ROWS, inBatches, sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import type { EventBody } from './events.ts';

const SESSIONS_PER_ROUND = 100;
const PRUNED_ERROR = 'The details were deleted with the transcript.';

/** They hold nothing that anyone said. Usage is added up from the first, and the second tells a reader that it is over. */
const KEPT: EventBody['type'][] = ['usage', 'session.status', 'transcript.pruned'];

/** Deletes what was said in sessions that ended long enough ago. */
export async function pruneTranscripts(
  parts: Parts<'db' | 'clock' | 'retention' | 'sessions'>,
  until: AbortSignal,
): Promise<void> {
  const { db, clock } = parts;
  const days = parts.retention.transcript_days;
  if (days === undefined) return;
  const due = await db
    .selectFrom('sessions')
    .select(['id', 'updated_at'])
    .where('cleaned_at', '<=', daysAgo(clock, days))
    .where('pruned_at', 'is', null)
    .orderBy('cleaned_at')
    .limit(SESSIONS_PER_ROUND)
    .execute();
  for (const { id, updated_at } of due) {
    if (until.aborted) return;
    // The notice comes first and the mark last, so work that is cut short leaves no silent gap, and is taken up again.
    await giveNotice(parts, id, updated_at, days);
    await erase(parts, id, until);
  }
}

function giveNotice(
  { sessions }: Parts<'sessions'>,
  id: string,
  updated_at: number,
  days: number,
): Promise<void> {
  return sessions.change(id, async (change) => {
    const last = await change.trx
      .selectFrom('events')
      .select('type')
      .where((event) => event.and({ session_id: id, seq: change.session.last_seq }))
      .executeTakeFirst();
    if (last?.type !== 'transcript.pruned') {
      change.emit({ type: 'transcript.pruned', data: { retention_days: days } });
    }
    // Lists show this as the session's last activity.
    change.update({ updated_at });
  });
}

async function erase({ db, clock }: Parts<'db' | 'clock'>, id: string, until: AbortSignal): Promise<void> {
  const said = db
    .selectFrom('events')
    .select('seq')
    .where('session_id', '=', id)
    .where('type', 'not in', KEPT);
  // A run repeats its prompt and its output, and its error may quote either. No real prompt is empty.
  const whole = db.selectFrom('runs').select('id').where('session_id', '=', id).where('prompt', '!=', '');
  const runs = db
    .updateTable('runs')
    .set(({ eb }) => ({
      prompt: '',
      output: null,
      error_message: eb.case().when('error_code', 'is not', null).then(PRUNED_ERROR).end(),
    }))
    .where('id', 'in', whole.limit(BATCH_ROWS));
  await sweep(db, 'events', () => said.clearSelect(), { key: ['session_id', 'seq'], until });
  await inBatches(async () => (await runs.executeTakeFirstOrThrow()).numUpdatedRows, until);
  // A short batch is no proof: another server may have taken its rows, and then stopped.
  await db
    .updateTable('sessions')
    .set({ pruned_at: clock.now() })
    .where('id', '=', id)
    .where(({ not, exists }) => not(exists(said).or(exists(whole))))
    .execute();
}
