import { differenceOf, requireBase } from '../../base/conflicts.ts';
import type { Database } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import { invalidField, notFound, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import { toMicros, toUsd } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { accountFor, type TriggerAccountParts } from '../../engine/triggers/account.ts';
import {
  changeInstance,
  disabled,
  getInstance,
  newInstance,
  startingState,
  type Watch,
  watchOf,
} from '../../engine/triggers/instances.ts';
import type { TriggerInstanceRow } from '../../engine/triggers/rows.ts';
import { type TriggerType, triggerType } from '../../engine/triggers/types.ts';
import type { Caller } from '../../tenancy/keys.ts';
import { requireNotRemoved } from '../../tenancy/people/people.ts';
import type { PersonRow } from '../../tenancy/people/rows.ts';
import { getEnvironment } from '../environments/environments.ts';
import { refusePersonalAccounts } from './personal-accounts.ts';
import { checkTemplate } from './prompt.ts';
import type { TriggerRow } from './rows.ts';
import { checkSchedule, nextTick, TICK_SCHEMA } from './schedule.ts';
import type { TriggerChanges, TriggerDefinition } from './wire.ts';

export type TriggerParts = TriggerAccountParts & Parts<'notifier' | 'pricing'>;

/** Whoever changes a trigger may have mended it, so it tries again at once. */
const NO_FAILURES = { failures: 0, retry_at: 0, problem: null };

const DEFAULTS = { max_concurrent_runs: 3, max_runs_per_hour: 60, keep_session_minutes: 60 };

export function getTrigger({ db }: Parts<'db'>, workspaceId: string, idOrName: string): Promise<TriggerRow> {
  return db
    .selectFrom('triggers')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where((row) => row.or({ id: idOrName, name: idOrName }))
    .executeTakeFirstOrThrow(() => notFound('trigger', idOrName));
}

export async function instanceOf(
  parts: Parts<'db'>,
  { workspace_id, instance_id }: TriggerRow,
): Promise<TriggerInstanceRow | undefined> {
  return instance_id === null ? undefined : getInstance(parts, workspace_id, instance_id);
}

/** If the request names another account, that account is watched from now on. */
export async function updateTrigger(
  parts: TriggerParts,
  trigger: TriggerRow,
  request: TriggerChanges,
): Promise<void> {
  const { db } = parts;
  const { base_version, ...changes } = request;
  const instance = await instanceOf(parts, trigger);
  const type = instance && triggerType(await parts.catalogs.of(trigger.workspace_id), instance.slug);
  const columns = await checkedColumns(parts, trigger, type, changes);
  // An account that has lapsed may stay while other settings change.
  const { account = instance?.account_id } = changes;
  const watch =
    instance && account !== instance.account_id ? await watchOf(parts, instance, account) : undefined;
  const begun =
    watch && watch.account.id !== instance?.account_id ? await startingState(parts, watch) : undefined;
  const moved = begun && { ...begun, ...(trigger.paused_at !== null && disabled(trigger.paused_at)) };
  const holder = watch && { account_holder: watch.account.user_info };
  const difference = differenceOf(
    await settingsOf(db, trigger, instance?.account_id),
    await settingsOf(db, { ...trigger, ...columns }, (moved ?? instance)?.account_id),
  );
  requireBase(`The trigger "${trigger.name}"`, trigger, base_version, difference);
  const version = trigger.version + (difference.length > 0 ? 1 : 0);
  const isStored = await change(parts, trigger, { ...columns, ...holder, ...NO_FAILURES, version }, moved);
  if (isStored) return;
  await updateTrigger(parts, await getTrigger(parts, trigger.workspace_id, trigger.id), request);
}

/** In the words of the API, for a person to compare. */
async function settingsOf(db: Database, trigger: TriggerRow, account: string | undefined): Promise<object> {
  const { environment_id, prompt, cron, timezone, tool_call_cap, budget_micros } = trigger;
  const { max_concurrent_runs, max_runs_per_hour, keep_session_minutes } = trigger;
  const environment = await db
    .selectFrom('environments')
    .select('name')
    .where('id', '=', environment_id)
    .executeTakeFirst();
  return {
    ...{ environment: environment?.name ?? environment_id, prompt, account, cron, timezone },
    ...{ max_concurrent_runs, max_runs_per_hour, keep_session_minutes, tool_call_cap },
    budget_usd: budget_micros === null ? null : toUsd(budget_micros),
  };
}

export async function pauseTrigger(parts: TriggerParts, trigger: TriggerRow): Promise<void> {
  const now = parts.clock.now();
  if (trigger.paused_at === null) await change(parts, trigger, { paused_at: now }, disabled(now));
}

/** The trigger goes on from the present: what happened during the pause starts nothing. If its maker was removed, it is the caller's from now on. */
export async function resumeTrigger(parts: TriggerParts, trigger: TriggerRow, caller: Caller): Promise<void> {
  const { db, clock } = parts;
  const owner = (await removedMakerOf(db, trigger)) && { person_id: caller.personId };
  if (trigger.paused_at === null) {
    await change(parts, trigger, { ...NO_FAILURES, ...owner });
    return;
  }
  const instance = await instanceOf(parts, trigger);
  const begun = instance && (await startingState(parts, await watchOf(parts, instance)));
  const next_tick_at =
    trigger.cron === null ? null : nextTick(trigger.cron, trigger.timezone ?? 'UTC', clock.now());
  await change(parts, trigger, { paused_at: null, next_tick_at, ...NO_FAILURES, ...owner }, begun);
}

export async function removedMakerOf(
  db: Database,
  { person_id }: TriggerRow,
): Promise<PersonRow | undefined> {
  const maker = person_id === null ? undefined : await findRow(db, 'people', { id: person_id });
  return maker?.removed_at ? maker : undefined;
}

export async function deleteTrigger({ db }: Parts<'db'>, { id, instance_id }: TriggerRow): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await trx.deleteFrom('triggers').where('id', '=', id).execute();
    if (instance_id) await trx.deleteFrom('trigger_instances').where('id', '=', instance_id).execute();
  });
}

/** Stores nothing and returns false if `columns` has a version and `trigger` is no longer the latest. */
async function change(
  { db, clock, notifier }: Parts<'db' | 'clock' | 'notifier'>,
  { id, instance_id, version }: TriggerRow,
  columns: Partial<TriggerRow>,
  ofInstance?: Partial<TriggerInstanceRow>,
): Promise<boolean> {
  const isStored = await db.transaction().execute(async (trx) => {
    const { numUpdatedRows } = await trx
      .updateTable('triggers')
      .set({ ...columns, updated_at: clock.now() })
      .where((row) => row.and(columns.version ? { id, version } : { id }))
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return false;
    if (instance_id && ofInstance) await changeInstance(trx, instance_id, ofInstance, clock.now());
    return true;
  });
  notifier.notify('triggers');
  return isStored;
}

/** Everything is checked, and the app is asked where things stand, before anything is stored. Returns the id. */
export async function createTrigger(
  parts: TriggerParts,
  { workspaceId, personId }: Caller,
  definition: TriggerDefinition,
): Promise<string> {
  const { db, clock } = parts;
  const id = newId('trg');
  const { name = id, trigger_slug, trigger_config, ...settings } = definition;
  if (trigger_slug === undefined && settings.cron === undefined) {
    throw invalidField(
      'trigger_slug',
      "is missing. Give it for an app's event, or give cron for a schedule.",
    );
  }
  if (trigger_slug === undefined && trigger_config)
    throw invalidField('trigger_config', 'needs a trigger_slug.');
  const watch =
    trigger_slug === undefined ? undefined : await watchFor(parts, workspaceId, trigger_slug, definition);
  const blank: TriggerRow = {
    ...{ id, workspace_id: workspaceId, name, version: 1, environment_id: '', prompt: '', ...DEFAULTS },
    person_id: personId,
    account_holder: watch?.account.user_info ?? null,
    ...{ instance_id: null, last_seq: 0, cron: null, timezone: null, next_tick_at: null },
    ...{ tool_call_cap: null, budget_micros: null, paused_at: null, claimed_by: null },
    ...{ failures: 0, retry_at: 0, problem: null, created_at: clock.now(), updated_at: clock.now() },
  };
  const columns = await checkedColumns(parts, blank, watch, settings);
  const instance = watch && (await newInstance(parts, watch, id));

  await db.transaction().execute(async (trx) => {
    await requireNotRemoved(trx, personId);
    const stored = await trx
      .insertInto('triggers')
      .values({ ...blank, ...columns, instance_id: instance?.id ?? null })
      .onConflict((conflict) => conflict.columns(['workspace_id', 'name']).doNothing())
      .returning('id')
      .executeTakeFirst();
    if (!stored) {
      const message = `A trigger is already called "${name}". Choose another name, or update that one.`;
      throw new TollgateError('name_taken', message, { param: 'name' });
    }
    if (instance) await trx.insertInto('trigger_instances').values(instance).execute();
  });
  return id;
}

/** The columns that `changes` set. `type` is what the trigger watches, unless it has a schedule. */
async function checkedColumns(
  parts: TriggerParts,
  trigger: TriggerRow,
  type: TriggerType | undefined,
  { environment_id, account, cron, timezone, budget_usd, ...asGiven }: TriggerChanges,
): Promise<Partial<TriggerRow>> {
  const { db, pricing, clock } = parts;
  await refuseKnownValues(parts, trigger.workspace_id, { prompt: asGiven.prompt });
  const columns = { ...asGiven } as Partial<TriggerRow>;
  if (type && (cron ?? timezone) !== undefined) {
    throw invalidField(
      cron === undefined ? 'timezone' : 'cron',
      "is for a schedule, and this trigger is for an app's event.",
    );
  }
  if (!type && account !== undefined)
    throw invalidField('account', 'has no use in a trigger with a schedule.');
  if ((cron ?? timezone) !== undefined) {
    columns.cron = cron ?? trigger.cron ?? '';
    columns.timezone = timezone ?? trigger.timezone ?? 'UTC';
    checkSchedule(columns.cron, columns.timezone, clock.now());
    columns.next_tick_at = nextTick(columns.cron, columns.timezone, clock.now());
  }
  if (asGiven.prompt) checkTemplate(asGiven.prompt, type?.trigger.payloadSchema() ?? TICK_SCHEMA);
  if ((asGiven.tool_call_cap ?? 0) > pricing.tool_call_cap) {
    throw invalidField('tool_call_cap', `must be at most ${pricing.tool_call_cap}, the operator's cap.`);
  }
  if (budget_usd !== undefined) columns.budget_micros = budget_usd === null ? null : toMicros(budget_usd);
  if (environment_id !== undefined) {
    const { id, config } = await getEnvironment(db, trigger.workspace_id, environment_id);
    refusePersonalAccounts(readJson(config));
    columns.environment_id = id;
  }
  return columns;
}

async function watchFor(
  parts: Parts<'accounts' | 'catalogs'>,
  workspaceId: string,
  slug: string,
  { trigger_config: config = {}, account: wanted }: TriggerDefinition,
): Promise<Watch> {
  const type = triggerType(await parts.catalogs.of(workspaceId), slug, 'trigger_slug');
  const watcher = type.trigger.prepare(config);
  const account = await accountFor(parts, workspaceUser(workspaceId), type.toolkit, wanted);
  return { ...type, config, watcher, account };
}
