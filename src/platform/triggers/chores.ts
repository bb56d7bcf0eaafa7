import { daysAgo, SECOND } from '../../base/clock.ts';
import { sweep } from '../../base/database/batches.ts';
import type { Parts } from '../../base/parts.ts';
import { type Chore, PRUNING } from '../../base/work/chores.ts';
import { changeInstance } from '../../engine/triggers/instances.ts';
import { triggerType } from '../../engine/triggers/types.ts';
import { close } from '../sessions/status.ts';
import { queueEvents, queueTicks } from './queue.ts';
import { type StartRunsParts, startRuns } from './start-runs.ts';

type TriggerChoreParts = StartRunsParts & Parts<'retention'>;

export const triggerChores: Chore<TriggerChoreParts>[] = [
  { name: 'trigger_accounts', until: 'draining', run: resumeReconnected },
  { name: 'trigger_events', until: 'draining', run: queueEvents },
  { name: 'trigger_ticks', until: 'draining', onlyIfLongRunning: true, run: queueTicks },
  { name: 'trigger_runs', until: 'draining', onlyIfLongRunning: true, run: startRuns },
  { name: 'trigger_sessions', until: 'draining', run: endRestingSessions },
  { ...PRUNING, run: pruneFirings },
];

const ROWS_PER_ROUND = 1000;
/** A new session is idle for a moment before its run starts. */
const TIME_TO_START_MS = 60 * SECOND;

function pruneFirings({ db, clock, retention }: TriggerChoreParts, until: AbortSignal): Promise<void> {
  const cutoff = daysAgo(clock, retention.trigger_days);
  return sweep(db, 'firings', (rows) => rows.where('created_at', '<=', cutoff), { until });
}

/**
 * Resumes each trigger whose account was reconnected, or disconnected and then connected again by the same user of the
 * app. The trigger keeps its place, so what happened meanwhile is reported. Another user's account is never used.
 */
async function resumeReconnected({ db, catalogs, clock }: TriggerChoreParts): Promise<void> {
  const found = await db
    .selectFrom('triggers')
    .innerJoin('trigger_instances as instance', 'instance.id', 'triggers.instance_id')
    .leftJoin('accounts as own', 'own.id', 'instance.account_id')
    .where((row) => row.or([row('own.id', 'is', null), row('instance.problem', 'is not', null)]))
    .innerJoin('accounts as back', (join) =>
      join
        .onRef('back.workspace_id', '=', 'instance.workspace_id')
        .onRef('back.user_id', '=', 'instance.user_id'),
    )
    .where('back.status', '=', 'ACTIVE')
    .where(({ eb, and, or, ref }) =>
      or([
        and([eb('back.id', '=', ref('own.id')), eb('back.connected_at', '>', ref('instance.updated_at'))]),
        and([eb('own.id', 'is', null), eb('back.user_info', '=', ref('triggers.account_holder'))]),
      ]),
    )
    .select(['instance.id', 'instance.workspace_id', 'instance.slug', 'instance.disabled_at'])
    .select(['back.id as account_id', 'back.auth_config_id', 'back.toolkit'])
    .orderBy('back.id')
    .execute();
  for (const { id, workspace_id, slug, disabled_at, account_id, auth_config_id, toolkit } of found) {
    if (triggerType(await catalogs.of(workspace_id), slug).toolkit.slug !== toolkit) continue;
    const now = clock.now();
    const mended = { account_id, auth_config_id, failures: 0, problem: null };
    await changeInstance(db, id, { ...mended, next_poll_at: disabled_at === null ? now : null }, now);
  }
}

/** Ends the triggered sessions that have rested long enough, unless an approval may still start a run in them. */
async function endRestingSessions({ db, clock, sessions }: TriggerChoreParts): Promise<void> {
  const now = clock.now();
  const resting = await db
    .selectFrom('triggered_sessions')
    .innerJoin('sessions', 'sessions.id', 'session_id')
    .select(['id', 'last_seq'])
    .where('busy_since', 'is', null)
    .where(({ eb, or, and, not, exists, selectFrom }) => {
      const runs = selectFrom('runs').select('runs.id').whereRef('runs.session_id', '=', 'sessions.id');
      const openApprovals = selectFrom('approvals')
        .select('approvals.id')
        .whereRef('owner_id', '=', 'sessions.id')
        .where('open_for', 'is not', null)
        .where('follow_up_run_id', 'is', null);
      return or([
        eb('status', 'in', ['ended', 'failed']),
        and([
          eb(eb('updated_at', '+', eb.ref('keep_ms')), '<=', now),
          or([exists(runs), eb('created_at', '<=', now - TIME_TO_START_MS)]),
          not(exists(openApprovals)),
        ]),
      ]);
    })
    .limit(ROWS_PER_ROUND)
    .execute();

  for (const { id, last_seq } of resting) {
    // The sessions' own chore then deletes its files.
    await sessions.change(id, async (change) => {
      if (change.session.last_seq !== last_seq || change.session.busy_since !== null) return;
      await close(change);
      await change.trx.deleteFrom('triggered_sessions').where('session_id', '=', id).execute();
    });
  }
}
