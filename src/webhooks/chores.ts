import { daysAgo } from '../base/clock.ts';
import { sweep } from '../base/database/batches.ts';
import { type Chore, PRUNING } from '../base/work/chores.ts';
import type { Worker } from '../base/work/claims.ts';
import { deliver } from './deliver.ts';

export const webhookChores: Chore<Worker>[] = [
  { name: 'deliveries', until: 'draining', run: deliver },
  { ...PRUNING, run: pruneDeliveries },
];

function pruneDeliveries({ db, clock, retention }: Worker, until: AbortSignal): Promise<void> {
  const cutoff = daysAgo(clock, retention.delivery_days);
  return sweep(
    db,
    'deliveries',
    (rows) => rows.where('created_at', '<=', cutoff).where('next_attempt_at', 'is', null),
    { until },
  );
}
