import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import { queueEvents, queueTicks } from './queue.ts';
import { resumeReconnected } from './reconnect.ts';
import { type StartRunsParts, startRuns } from './start-runs.ts';
import { endRestingSessions } from './tidy.ts';

type TriggerChoreParts = StartRunsParts & Parts<'retention'>;

export const triggerChores: Chore<TriggerChoreParts>[] = [
  { name: 'trigger_accounts', until: 'draining', run: resumeReconnected },
  { name: 'trigger_events', until: 'draining', run: queueEvents },
  { name: 'trigger_ticks', until: 'draining', onlyIfLongRunning: true, run: queueTicks },
  { name: 'trigger_runs', until: 'draining', onlyIfLongRunning: true, run: startRuns },
  { name: 'trigger_sessions', until: 'draining', run: endRestingSessions },
  { ...PRUNING, run: pruneFirings },
];

function pruneFirings(
  { db, clock, retention }: Parts<'db' | 'clock' | 'retention'>,
  until: AbortSignal,
): Promise<void> {
  const cutoff = daysAgo(clock, retention.trigger_days);
  return sweep(db, 'firings', (rows) => rows.where('created_at', '<=', cutoff), { until });
}
