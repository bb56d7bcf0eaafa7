import { sql } from 'kysely';
import { daysAgo, isoTime, MINUTE } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import { type Database, durably } from '../../base/database/database.ts';
import { updateRows } from '../../base/database/queries.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import { emailOf } from '../../tenancy/people/people.ts';
import { settleCharge } from '../ledger/ledger.ts';

/** Usage goes back this far. */
const KEPT_DAYS = 90;

export const endpointChores: Chore<Parts<'db' | 'clock'>>[] = [
  // A charge each second would give the ledger an entry for nearly every call.
  { name: 'endpoint_charges', until: 'stopping', alsoAt: 'exit', everyMs: MINUTE, run: chargeDays },
  {
    ...PRUNING,
    run: ({ db, clock }, until) =>
      sweep(
        db,
        'endpoint_days',
        (rows) => rows.where('day', '<', daysAgo(clock, KEPT_DAYS)).whereRef('calls', '=', 'charged_calls'),
        { until },
      ),
  },
];

async function chargeDays({ db, clock }: Parts<'db' | 'clock'>): Promise<void> {
  const due = await db
    .selectFrom('endpoint_days')
    .select('id')
    .where(sql<boolean>`calls != charged_calls`)
    .execute();
  for (const { id } of due) await durably(db, (trx) => chargeDay(trx, id, clock.now()));
}

async function chargeDay(trx: Database, id: string, now: number): Promise<void> {
  const row = await trx
    .selectFrom('endpoint_days')
    .selectAll()
    .where('id', '=', id)
    .forUpdate()
    .executeTakeFirst();
  if (!row) return;
  const { workspace_id: workspaceId, day, environment_name, holder_id, calls, micros_per_1k } = row;
  const holder = (await emailOf(trx, holder_id)) ?? holder_id;
  const description = `Tool calls from MCP clients of ${holder}, in ${environment_name} on ${isoTime(day).slice(0, 10)}`;
  const totalMicros = Math.round((calls * micros_per_1k) / 1000);
  await settleCharge(
    trx,
    { workspaceId, kind: 'tool_calls', subjectId: id, totalMicros, mayFall: true, description },
    now,
  );
  await updateRows(trx, 'endpoint_days', { id }, { charged_calls: calls });
}
