import { daysAgo } from '../base/clock.ts';
import { sweep } from '../base/database/batches.ts';
import type { Parts } from '../base/parts.ts';
import { type Chore, PRUNING } from '../base/work/chores.ts';
import { type DeliverParts, deliver } from './deliver.ts';

type WebhookChoreParts = DeliverParts & Parts<'retention'>;

export const webhookChores: Chore<WebhookChoreParts>[] = [
  { name: 'deliveries', until: 'draining', run: deliver },
  { ...PRUNING, run: pruneDeliveries },
];

function pruneDeliveries(
  { db, clock, retention }: Parts<'db' | 'clock' | 'retention'>,
  until: AbortSignal,
): Promise<void> {
  const cutoff = daysAgo(clock, retention.delivery_days);
  return sweep(
    db,
    'deliveries',
    (rows) => rows.where('created_at', '<=', cutoff).where('next_attempt_at', 'is', null),
    { until },
  );
}
