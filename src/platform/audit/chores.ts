import { daysAgo } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';

type AuditChoreParts = Parts<'db' | 'audit' | 'clock' | 'retention'>;

export const auditChores: Chore<AuditChoreParts>[] = [
  { name: 'audit', until: 'stopping', alsoAt: 'exit', run: ({ audit }) => audit.flush() },
  { ...PRUNING, run: pruneAuditLog },
];

async function pruneAuditLog({ db, clock, retention }: AuditChoreParts, until: AbortSignal): Promise<void> {
  const cutoff = daysAgo(clock, retention.audit_days);
  const keys = { egress: ['owner_id', 'id'], egress_usage: ['payer_id', 'part', 'day'] };
  for (const table of ['egress', 'egress_usage'] as const) {
    await sweep(db, table, (rows) => rows.where('created_at', '<=', cutoff), { key: keys[table], until });
  }
}
