import { type Database, durably } from '../../base/database/database.ts';
import type { Services } from '../../base/services.ts';
import { settleCharge } from './ledger.ts';
import { costOf } from './usage.ts';

/**
 * Brings the ledger up to a session's running totals. A session stays marked as unbilled until this has worked,
 * so after a failure or a crash upkeep repeats it. It never throws.
 */
export async function chargeSession({ db, clock, log }: Services, id: string): Promise<void> {
  await durably(db, (trx) => charge(trx, id, clock.now())).catch((err) =>
    log.error({ err, session: id }, 'could not charge for a session yet'),
  );
}

/** For tool calls made outside any run, and for what a crash left. A session at work is charged when that ends. */
export async function chargeUnbilled(services: Services): Promise<void> {
  const unbilled = await services.db
    .selectFrom('sessions')
    .select('id')
    .where('unbilled_since', 'is not', null)
    .where('busy_since', 'is', null)
    .execute();
  for (const { id } of unbilled) await chargeSession(services, id);
}

async function charge(trx: Database, id: string, now: number): Promise<void> {
  const session = await trx
    .updateTable('sessions')
    .set({ unbilled_since: null })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow();
  // Time that is still running is left out: after a crash it would be counted only to the last heartbeat.
  const cost = costOf({ ...session, busy_since: null }, now);
  const subject = { workspaceId: session.workspace_id, subjectId: id };
  await settleCharge(
    trx,
    { ...subject, kind: 'sandbox', totalMicros: cost.sandbox, description: 'Sandbox time' },
    now,
  );
  await settleCharge(
    trx,
    { ...subject, kind: 'tool_calls', totalMicros: cost.toolCalls, description: 'Tool calls' },
    now,
  );
}
