import { HOUR, MINUTE, SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { explain } from '../../base/log.ts';
import { toUsd } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import { backoffMs, storedProblem } from '../../base/problem.ts';
import { type Ids, workOnDueRows } from '../../base/work/claims.ts';
import { openEventData } from '../../engine/triggers/event-data.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { savedRecipe } from '../environments/environments.ts';
import { createSession, endSession } from '../sessions/lifecycle.ts';
import type { RunRow } from '../sessions/rows.ts';
import { type RunParts, startRun } from '../sessions/runs.ts';
import type { Change } from '../sessions/store.ts';
import { withPullRequest } from './checkout.ts';
import { type HealthParts, obstacleTo } from './health.ts';
import { refusePersonalAccounts } from './personal-accounts.ts';
import { eventPrompt, tickPrompt } from './prompt.ts';
import type { FiringRow, TriggerRow } from './rows.ts';

export type StartRunsParts = RunParts & HealthParts & Parts<'instance'>;

const FIRST_WAIT_MS = 5 * SECOND;
const LONGEST_WAIT_MS = 15 * MINUTE;

/** Starts a run for each queued firing, oldest first and within its trigger's limits, until `stopping` aborts. */
export function startRuns(parts: StartRunsParts, stopping: AbortSignal): Promise<void> {
  const due = (): Ids<'triggers'> => readyTriggers(parts);

  async function work(id: string): Promise<void> {
    const own = { id, claimed_by: parts.instance.id };
    while (!stopping.aborted) {
      const trigger = await due()
        .clearSelect()
        .selectAll()
        .where((row) => row.and(own))
        .executeTakeFirst();
      if (!trigger) return;
      const starting = startNext(parts, trigger, stopping).catch((error) =>
        noteFailure(parts, trigger, error),
      );
      // A shutdown waits for this start, so that it finds and stops the run.
      parts.stop.inBackground(starting.catch(() => {}));
      await starting;
    }
  }
  return workOnDueRows(parts, { holder: 'triggers.claimed_by', due, work }, stopping);
}

function readyTriggers({ db, clock }: Parts<'db' | 'clock'>): Ids<'triggers'> {
  return db
    .selectFrom('triggers')
    .select('id')
    .where('paused_at', 'is', null)
    .where('retry_at', '<=', clock.now())
    .where(({ eb, and, exists, selectFrom, fn }) => {
      const firings = selectFrom('firings').whereRef('trigger_id', '=', 'triggers.id');
      const lastHour = firings.where('started_at', '>', clock.now() - HOUR);
      const running = selectFrom('triggered_sessions')
        .innerJoin('sessions', 'sessions.id', 'session_id')
        .whereRef('trigger_id', '=', 'triggers.id')
        .where('sessions.run_id', 'is not', null);
      const count = fn.countAll<number>().as('count');
      return and([
        exists(firings.select('firings.id').where('status', '=', 'queued')),
        eb('max_concurrent_runs', '>', running.select(count)),
        eb('max_runs_per_hour', '>', lastHour.select(count)),
      ]);
    });
}

/**
 * The firing is marked in the transaction that stores its run, so after a crash it has one run or is still queued.
 * A session that a crash leaves without a run is on record too, and is ended like the rest.
 */
async function startNext(parts: StartRunsParts, trigger: TriggerRow, stopping: AbortSignal): Promise<void> {
  const { db, sessions, limits, cipher } = parts;
  const firing = await db
    .selectFrom('firings')
    .selectAll()
    .where((row) => row.and({ trigger_id: trigger.id, status: 'queued' }))
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  if (!firing) return;
  // Scrubbed before it is cut to fit, since a value may have been stored while the event waited.
  const known = await parts.knownValues.of(trigger.workspace_id);
  const data = known.json(openEventData(cipher, trigger.workspace_id, firing.sealed_data));
  const prompt =
    trigger.cron === null
      ? eventPrompt(trigger.prompt, data, limits.tool_result_chars)
      : tickPrompt(trigger.prompt, data);

  const sessionId = await newSession(parts, trigger, data);
  if (stopping.aborted) return endSession(parts, sessionId);
  try {
    const session = await sessions.get(trigger.workspace_id, sessionId);
    await startRun(parts, session, prompt, {
      personId: trigger.person_id,
      claim: (change, run) => markStarted(change, firing, run),
    });
  } catch (error) {
    await endSession(parts, sessionId);
    throw error;
  }
}

async function newSession(parts: StartRunsParts, trigger: TriggerRow, data: unknown): Promise<string> {
  const { db, installer, pricing } = parts;
  const { id, workspace_id: workspaceId, environment_id, tool_call_cap, budget_micros } = trigger;
  const saved = await savedRecipe(db, workspaceId, environment_id);
  refusePersonalAccounts(saved.config);
  const watch = db.selectFrom('trigger_instances').select('slug').where('id', '=', trigger.instance_id);
  const { slug = '' } = (await watch.executeTakeFirst()) ?? {};
  const recipe = { ...saved, config: withPullRequest(saved.config, slug, data) };
  // This throws if the harness is not installed. Otherwise each try would leave a session behind.
  installer.programsOf(recipe.config.harness);

  const caller: Caller = {
    keyId: id,
    keyName: trigger.name,
    workspaceId,
    // Only an admin makes a trigger, so its limits hold against members.
    kind: 'admin',
    subjectId: null,
    expiresAt: null,
    personId: trigger.person_id,
    standing: null,
  };
  const allowance = {
    tool_call_cap: Math.min(tool_call_cap ?? pricing.tool_call_cap, pricing.tool_call_cap),
    budget_usd: budget_micros === null ? null : toUsd(budget_micros),
    git_author: { name: `${trigger.name} (Tollgate trigger)`, email: 'trigger@tollgate.invalid' },
  };
  return createSession(parts, caller, recipe, allowance, async ({ trx, session }) => {
    const keep_ms = trigger.keep_session_minutes * MINUTE;
    await trx
      .insertInto('triggered_sessions')
      .values({ session_id: session.id, trigger_id: id, keep_ms })
      .execute();
  });
}

async function markStarted({ trx, now }: Change, { id, trigger_id }: FiringRow, run: RunRow): Promise<void> {
  // The trigger is locked before its firing, as when it is deleted, so the two cannot deadlock.
  const trigger = await trx
    .updateTable('triggers')
    .set({ failures: 0, problem: null })
    .where('id', '=', trigger_id)
    .returning('paused_at')
    .executeTakeFirst();
  if (trigger?.paused_at) throw new TollgateError('wrong_status', 'The trigger was paused as its run began.');
  const { numUpdatedRows } = await trx
    .updateTable('firings')
    .set({ status: 'started', session_id: run.session_id, run_id: run.id, started_at: now })
    .where((row) => row.and({ id, status: 'queued' }))
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw new TollgateError('wrong_status', 'The event was no longer queued.');
}

/** The firing stays queued: what stops a start, such as a missing secret, is seldom about one event. */
async function noteFailure(parts: StartRunsParts, trigger: TriggerRow, thrown: unknown): Promise<void> {
  const { db, clock, log } = parts;
  const { id, failures } = trigger;
  const error = explain(thrown, log);
  // An obstacle is cheap to look for, so it is not stored: the API shows it for just as long as it lasts.
  const hasObstacle = (await obstacleTo(parts, trigger, undefined)) !== undefined;
  if (!hasObstacle || failures === 0)
    log.warn({ trigger: id, error: error.code }, 'a trigger could not start its run');
  const waitMs = hasObstacle ? FIRST_WAIT_MS : backoffMs(failures + 1, FIRST_WAIT_MS, LONGEST_WAIT_MS);
  await db
    .updateTable('triggers')
    .set({
      failures: hasObstacle ? 1 : failures + 1,
      problem: hasObstacle ? null : storedProblem(error, clock.now()),
      retry_at: clock.now() + waitMs,
    })
    .where('id', '=', id)
    // A pause is no failure, and must not delay the run once it is lifted.
    .where('paused_at', 'is', null)
    .execute();
}
