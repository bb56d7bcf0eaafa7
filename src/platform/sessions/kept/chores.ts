import { MINUTE } from '../../../base/clock.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Chore } from '../../../base/work/chores.ts';
import { NOT_RUNNING } from '../../../base/work/instance.ts';
import { balanceOf } from '../../ledger/ledger.ts';
import { costOf, isBudgetSpent, sandboxMsOf } from '../cost/usage.ts';
import { COMMANDS, leasesOf, requestStop, type StopReason } from '../leases.ts';
import type { SessionRow } from '../rows.ts';
import { selectSession } from '../store.ts';
import type { KeptSandbox } from './kept-sandbox.ts';

type KeptChoreParts = Parts<'clock' | 'db' | 'instance' | 'keptSandboxes' | 'pricing' | 'sessions' | 'stop'>;

/** A sandbox can be kept for days, so the ledger does not wait for its end. */
const BILL_EVERY_MS = 15 * MINUTE;

export const keptSandboxChores: Chore<KeptChoreParts>[] = [
  {
    name: 'kept_sandboxes',
    until: 'stopping',
    async run(parts) {
      for (const sandbox of parts.keptSandboxes.own) await tend(parts, sandbox);
    },
  },
];

/** A run or a command that is going may always finish. */
async function tend(parts: KeptChoreParts, sandbox: KeptSandbox): Promise<void> {
  const { clock, db, instance, sessions } = parts;
  const id = sandbox.lease.session_id;
  if (clock.elapsed() - sandbox.billedAt >= BILL_EVERY_MS) {
    sandbox.billedAt = clock.elapsed();
    await sessions.change(id, (change) =>
      change.update({ sandbox_ms: sandboxMsOf(change.session, instance) }),
    );
  }
  if ((await leasesOf(db, id, COMMANDS)).length > 0) return sandbox.noteUse();
  const reason = await reasonToStop(parts, sandbox, await selectSession(db, id).executeTakeFirstOrThrow());
  if (!reason) return;
  await sessions.change(id, async (change) => {
    const leases = await leasesOf(change.trx, id, [...COMMANDS, 'kept']);
    if (leases.every((lease) => lease.id === sandbox.lease.id)) await requestStop(change, ['kept'], reason);
  });
}

async function reasonToStop(
  { clock, db, instance, pricing, stop }: KeptChoreParts,
  sandbox: KeptSandbox,
  session: SessionRow,
): Promise<StopReason | undefined> {
  if (stop.draining.aborted) return 'server_stopped';
  if (isBudgetSpent(session, instance)) return 'session_budget_exhausted';
  const unbilled = costOf(session, instance).sandbox - costOf(session, NOT_RUNNING).sandbox;
  if (pricing.require_credit && (await balanceOf(db, session.workspace_id)) <= unbilled) {
    return 'insufficient_credits';
  }
  return clock.elapsed() - sandbox.usedAt >= sandbox.idleMinutes * MINUTE ? 'idle' : undefined;
}
