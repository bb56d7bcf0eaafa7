import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';

export const auditChores: Chore<Parts<'db' | 'audit' | 'clock' | 'retention'>>[] = [
  { name: 'audit', until: 'stopping', alsoAt: 'exit', run: ({ audit }) => audit.flush() },
  { ...PRUNING, run: pruneAuditLog },
];

async function pruneAuditLog(
  { db, clock, retention }: Parts<'db' | 'clock' | 'retention'>,
  until: AbortSignal,
): Promise<void> {
  const cutoff = daysAgo(clock, retention.audit_days);
  await sweep(db, 'egress', (rows) => rows.where('created_at', '<=', cutoff), {
    key: ['owner_id', 'id'],
    until,
  });
  await sweep(db, 'egress_usage', (rows) => rows.where('created_at', '<=', cutoff), {
    key: ['payer_id', 'part', 'day'],
    until,
  });
}
