import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import type { Platform } from '../platform.ts';

export const auditChores: Chore<Platform>[] = [
  { name: 'audit', until: 'stopping', alsoAt: 'exit', run: ({ audit }) => audit.flush() },
  { ...PRUNING, run: pruneAuditLog },
];

async function pruneAuditLog({ db, clock, retention }: Platform, until: AbortSignal): Promise<void> {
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
