import { daysAgo } from '../../base/clock.ts';
import { BATCH_ROWS, inBatches, sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';

type PruningParts = Parts<'db' | 'clock' | 'retention'>;

export const callChores: Chore<PruningParts>[] = [{ ...PRUNING, run: pruneCalls }];

async function pruneCalls({ db, clock, retention }: PruningParts, until: AbortSignal): Promise<void> {
  const { call_days, call_argument_days } = retention;
  const old = db
    .selectFrom('tool_calls')
    .select('id')
    .where('sealed_arguments', 'is not', null)
    .where('created_at', '<=', daysAgo(clock, Math.min(call_argument_days, call_days)))
    .limit(BATCH_ROWS)
    .forUpdate()
    .skipLocked();
  const forget = db.updateTable('tool_calls').set({ sealed_arguments: null }).where('id', 'in', old);
  await inBatches(async () => (await forget.executeTakeFirst()).numUpdatedRows, until);
  await sweep(
    db,
    'tool_calls',
    (rows) => rows.where('sealed_arguments', 'is', null).where('created_at', '<=', daysAgo(clock, call_days)),
    { until },
  );
}
