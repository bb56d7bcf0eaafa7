import { type Database, durably } from '../../../base/database/database.ts';
import { inTurn } from '../../../base/database/turns.ts';
import { ignoreOutage } from '../../../base/outage.ts';
import type { Parts } from '../../../base/parts.ts';
import { NOT_RUNNING } from '../../../base/work/instance.ts';
import { settleCharge } from '../../ledger/ledger.ts';
import type { SessionRow } from '../rows.ts';
import { costOf } from './usage.ts';

type ChargeParts = Parts<'db' | 'clock' | 'log'>;

/**
 * Brings the ledger up to a session's running totals. A session stays marked as unbilled until this has worked,
 * so after a failure or a crash a chore repeats it. It never throws.
 */
export async function chargeSession(parts: ChargeParts, { id, workspace_id }: SessionRow): Promise<void> {
  await inTurn(parts.db, `balances/${workspace_id}`, () => tryToCharge(parts, id)).catch(ignoreOutage);
}

async function tryToCharge({ db, clock, log }: ChargeParts, id: string): Promise<void> {
  await durably(db, (trx) => charge(trx, id, clock.now())).catch((err) =>
    log.error({ err, session: id }, 'could not charge for a session yet'),
  );
}

/** For tool calls made outside any run, and for what a crash left. A session at work is charged when that ends. */
export async function chargeUnbilled(parts: ChargeParts): Promise<void> {
  const unbilled = await parts.db
    .selectFrom('sessions')
    .select('id')
    .where('unbilled_since', 'is not', null)
    .where('busy_since', 'is', null)
    .execute();
  // This skips the workspace's queue, or one locked session would hold up all the others.
  for (const { id } of unbilled) await tryToCharge(parts, id);
}

async function charge(trx: Database, id: string, now: number): Promise<void> {
  const row = trx.updateTable('sessions').where('id', '=', id);
  const session = await row
    .set({ unbilled_since: null })
    .where('unbilled_since', 'is not', null)
    .returningAll()
    .executeTakeFirst();
  // Another server has just charged it.
  if (!session) return;
  const subject = { workspaceId: session.workspace_id, subjectId: id };
  const settle = (kind: 'sandbox' | 'tool_calls', totalMicros: number, description: string): Promise<void> =>
    settleCharge(trx, { ...subject, kind, totalMicros, description, mayFall: kind === 'tool_calls' }, now);

  // Time that is still running is left out: after a crash it would be counted only to the last heartbeat.
  const cost = costOf(session, NOT_RUNNING);
  await settle('sandbox', cost.sandbox, 'Sandbox time');
  if (await mayLoseCalls(trx, session)) await row.set({ unbilled_since: now }).execute();
  else await settle('tool_calls', cost.toolCalls, 'Tool calls');
}

/** A call that hosted Composio has yet to answer may be taken off the count, which would take a second entry. */
async function mayLoseCalls(trx: Database, { id, hosted_mcp_url }: SessionRow): Promise<boolean> {
  if (!hosted_mcp_url) return false;
  const leases = trx.selectFrom('leases').select('id').where('session_id', '=', id);
  return (await leases.where('kind', '=', 'tool_calls').executeTakeFirst()) !== undefined;
}
