import type { Moment } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import type { Actor } from '../../tenancy/keys.ts';
import { nameIfAnyone } from '../../tenancy/people/people.ts';
import type { HarnessResult, TokenCounts } from '../harnesses/harness.ts';
import { requireCredit } from '../ledger/ledger.ts';
import { actAs } from './access/acting.ts';
import { requireRight } from './access/rights.ts';
import { requireBudget } from './cost/budget.ts';
import { cleanPrompt } from './input.ts';
import { acquireLease, releaseLease, stopCauseOf } from './leases.ts';
import { environmentOf } from './placeholders.ts';
import type { LeaseRow, RunRow, SessionRow } from './rows.ts';
import { type RunHarnessParts, runHarness } from './run-harness.ts';
import { requireLive, requireNotHeld, wake } from './status.ts';
import type { Change } from './store.ts';

export type RunParts = RunHarnessParts & Parts<'installer' | 'pricing'>;

const NO_RESULT: HarnessResult = { output: '', failure: undefined, tokens: undefined };
const NEVER_BEGUN: HarnessResult = {
  ...NO_RESULT,
  failure: { code: 'database_unavailable', message: 'The database failed as the run began. Start it again.' },
};

/** Whose run it is. A run that no person asked for has a `claim`, which marks its cause as dealt with in the same transaction. */
type Starter = Actor | { personId: string | null; claim(change: Change, run: RunRow): Promise<void> };

/**
 * Answers once the run is stored. The harness then works in the background. A run that no person asked for is refused
 * if a person paused the session.
 */
export async function startRun(
  parts: RunParts,
  session: SessionRow,
  given: string,
  starter: Starter,
): Promise<RunRow> {
  const programs = parts.installer.programsOf(environmentOf(session).harness);
  await parts.sandboxes.check();
  await requireCredit(parts, session.workspace_id);
  const { clean: prompt, notice } = await cleanPrompt(parts, session, given);
  // A run that began now would only be interrupted.
  parts.stop.refuseIfDraining();

  const { run, lease, current } = await parts.sessions.change(session.id, async (change) => {
    requireLive(change.session);
    if (change.session.run_id) {
      throw new TollgateError(
        'run_in_progress',
        `The session is busy with ${change.session.run_id}. Wait for it, or stop it with: tollgate sessions interrupt ${session.id}`,
      );
    }
    if ('claim' in starter) requireNotHeld(change.session);
    else await requireRight(change.trx, starter, change.session, 'work');
    requireBudget(change.session, change.instance);
    await actAs(change, starter.personId);
    await wake(change);
    const begun = await beginRun(change, prompt);
    if (notice) change.emit({ type: 'message', data: { role: 'system', text: notice } });
    if ('claim' in starter) await starter.claim(change, begun.run);
    return { ...begun, current: change.session };
  });

  const { log, clock, sessions } = parts;
  const work = runHarness(parts, current, lease, programs, prompt)
    .catch((thrown) => {
      const { code, message } = explain(thrown, log);
      return { ...NO_RESULT, failure: { code, message } };
    })
    .then((result) => {
      const endedAt = { time: clock.now(), elapsed: clock.elapsed() };
      return sessions.settle(session.id, (change) => finishRun(change, run.id, result, endedAt));
    });
  parts.stop.inBackground(work);
  return run;
}

async function beginRun(change: Change, prompt: string): Promise<{ run: RunRow; lease: LeaseRow }> {
  const { trx, session, now } = change;
  const run = await trx
    .insertInto('runs')
    .values({
      id: newId('run'),
      session_id: session.id,
      person_id: session.acting_person_id,
      status: 'running',
      prompt,
      created_at: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.update({ run_id: run.id });
  change.setStatus('running');
  change.emit({ type: 'run.started', data: { prompt, ...(await nameIfAnyone(trx, run.person_id)) } });
  const lease = await acquireLease(change, 'run', run.id);
  const begunAt = { time: run.created_at, elapsed: change.instance.elapsedOn(lease.instance_id) };
  change.rollbacks.push((later) => finishRun(later, run.id, NEVER_BEGUN, begunAt));
  return { run, lease };
}

/** A run that was asked to stop is `interrupted`, however its harness ended. */
export async function finishRun(
  change: Change,
  runId: string,
  result: HarnessResult = NO_RESULT,
  endedAt?: Moment,
): Promise<void> {
  const lease = await releaseLease(change, runId, endedAt?.elapsed);
  if (!lease) return;
  if (result.tokens) addTokens(change, result.tokens);

  const stop = stopCauseOf(lease);
  const cause = stop ?? result.failure;
  const error = cause ? { code: cause.code, message: cause.message } : null;
  const status = stop ? 'interrupted' : error ? 'failed' : 'completed';
  const run = await change.trx
    .updateTable('runs')
    .set({
      status,
      output: result.output,
      error_code: error?.code ?? null,
      error_message: error?.message ?? null,
      finished_at: endedAt?.time ?? change.now,
    })
    .where('id', '=', runId)
    .returning('person_id')
    .executeTakeFirstOrThrow();
  change.emit({
    type: 'run.finished',
    data: { status, error, ...(await nameIfAnyone(change.trx, run.person_id)) },
  });

  const next = change.session.next_status ?? 'idle';
  change.update({ run_id: null, next_status: null });
  change.setStatus(next);
}

function addTokens(change: Change, tokens: TokenCounts): void {
  const kinds = Object.keys(tokens) as (keyof TokenCounts)[];
  for (const kind of kinds) change.update({ [kind]: change.session[kind] + tokens[kind] });
  const count = kinds.reduce((sum, kind) => sum + tokens[kind], 0);
  change.emit({ type: 'usage', data: { scope: 'model', count, ...tokens } });
}
