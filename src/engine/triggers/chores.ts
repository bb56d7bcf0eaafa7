import { DAY, daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import { type PollParts, pollTriggers } from './poll.ts';

type TriggerChoreParts = PollParts & Parts<'retention'>;

export const triggerInstanceChores: Chore<TriggerChoreParts>[] = [
  { name: 'trigger_polls', until: 'draining', run: pollTriggers },
  { ...PRUNING, run: pruneEvents },
];

async function pruneEvents(
  { db, clock, retention }: Parts<'db' | 'clock' | 'retention'>,
  until: AbortSignal,
): Promise<void> {
  const cutoff = daysAgo(clock, retention.trigger_days);
  // An event that came by webhook will come by poll too, so it stays for the next poll, however late that is.
  await sweep(
    db,
    'trigger_events',
    (events) =>
      events.where('created_at', '<=', cutoff).where(({ exists, not, selectFrom, eb }) =>
        not(
          exists(
            selectFrom('trigger_instances')
              .innerJoin('accounts', 'accounts.id', 'account_id')
              .select('trigger_instances.id')
              .whereRef('trigger_instances.id', '=', 'instance_id')
              .where('disabled_at', 'is', null)
              .where('polled_at', '<', eb('trigger_events.created_at', '+', DAY)),
          ),
        ),
      ),
    { until },
  );
  await sweep(db, 'own_changes', (rows) => rows.where('created_at', '<=', cutoff), { until });
  // A day is the longest interval between polls.
  await sweep(db, 'open_writes', (rows) => rows.where('created_at', '<=', daysAgo(clock, 1)), { until });
}
