import { DAY } from '../../base/clock.ts';
import { BATCH_ROWS, daysAgo, inBatches } from '../../base/database/batches.ts';
import type { Ids } from '../../base/work/claims.ts';
import type { Platform } from '../platform.ts';

type History = 'approvals' | 'deliveries' | 'firings' | 'open_writes' | 'own_changes' | 'trigger_events';

/** Deletes the records that have passed their retention. Any server may do it, and several at once. */
export async function pruneHistory({ db, clock, retention }: Platform, until: AbortSignal): Promise<void> {
  const prune = <Table extends History>(table: Table, ids: Ids<Table>): Promise<void> =>
    inBatches(
      db.deleteFrom<History>(table).where('id', 'in', ids.limit(BATCH_ROWS).forUpdate().skipLocked()),
      until,
    );
  const olderThan = (table: History, days: number): Ids<History> =>
    db.selectFrom(table).select('id').where('created_at', '<=', daysAgo(clock, days));

  const egress = db
    .selectFrom('egress')
    .select(['owner_id', 'id'])
    .where('created_at', '<=', daysAgo(clock, retention.audit_days))
    .limit(BATCH_ROWS)
    .forUpdate()
    .skipLocked()
    .$asTuple('owner_id', 'id');
  await inBatches(
    db.deleteFrom('egress').where((row) => row(row.refTuple('owner_id', 'id'), 'in', egress)),
    until,
  );
  const usage = db
    .selectFrom('egress_usage')
    .select(['payer_id', 'part', 'day'])
    .where('created_at', '<=', daysAgo(clock, retention.audit_days))
    .limit(BATCH_ROWS)
    .forUpdate()
    .skipLocked()
    .$asTuple('payer_id', 'part', 'day');
  await inBatches(
    db.deleteFrom('egress_usage').where((row) => row(row.refTuple('payer_id', 'part', 'day'), 'in', usage)),
    until,
  );

  const deliveries = olderThan('deliveries', retention.delivery_days);
  await prune('deliveries', deliveries.where('next_attempt_at', 'is', null));
  await prune('firings', olderThan('firings', retention.trigger_days));
  await prune('trigger_events', polledSince(olderThan('trigger_events', retention.trigger_days)));
  await prune('own_changes', olderThan('own_changes', retention.trigger_days));
  // A day is the longest interval between polls.
  await prune('open_writes', olderThan('open_writes', 1));

  if (retention.approval_days === undefined) return;
  const closed = db.selectFrom('approvals').select('id').where('open_for', 'is', null);
  // Counted from its expiry, since one that a refused call gave back may be used again until then.
  await prune('approvals', closed.where('expires_at', '<=', daysAgo(clock, retention.approval_days)));
}

/** An event that came by webhook will come by poll too, however late the next poll is. */
function polledSince(events: Ids<History>): Ids<History> {
  return events.where(({ exists, not, selectFrom, eb }) =>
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
  );
}
