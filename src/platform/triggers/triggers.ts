import { differenceOf, requireBase } from '../../base/conflicts.ts';
import type { Database } from '../../base/database/database.ts';
import { notFound } from '../../base/errors.ts';
import { toUsd } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import type { TriggerAccountParts } from '../../engine/triggers/account.ts';
import {
  changeInstance,
  disabled,
  getInstance,
  startingState,
  watchOf,
} from '../../engine/triggers/instances.ts';
import type { TriggerInstanceRow } from '../../engine/triggers/rows.ts';
import { triggerType } from '../../engine/triggers/types.ts';
import { checkedColumns } from './definition.ts';
import type { TriggerRow } from './rows.ts';
import { nextTick } from './schedule.ts';
import type { TriggerChanges } from './wire.ts';

export type TriggerParts = TriggerAccountParts & Parts<'environments' | 'notifier' | 'pricing'>;

/** Whoever changes a trigger may have mended it, so it tries again at once. */
const FRESH = { failures: 0, retry_at: 0, problem: null };

export async function getTrigger(
  { db }: Parts<'db'>,
  workspaceId: string,
  idOrName: string,
): Promise<TriggerRow> {
  const trigger = await db
    .selectFrom('triggers')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where((row) => row.or({ id: idOrName, name: idOrName }))
    .executeTakeFirst();
  if (!trigger) throw notFound('trigger', idOrName);
  return trigger;
}

export async function instanceOf(
  parts: Parts<'db'>,
  { workspace_id, instance_id }: TriggerRow,
): Promise<TriggerInstanceRow | undefined> {
  return instance_id === null ? undefined : getInstance(parts, workspace_id, instance_id);
}

/** Another account is watched from now on. */
export async function updateTrigger(
  parts: TriggerParts,
  trigger: TriggerRow,
  { base_version, ...changes }: TriggerChanges,
): Promise<void> {
  const { db } = parts;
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
  const isStored = await change(parts, trigger, { ...columns, ...holder, ...FRESH, version }, moved);
  if (isStored) return;
  await updateTrigger(parts, await getTrigger(parts, trigger.workspace_id, trigger.id), {
    base_version,
    ...changes,
  });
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

export async function pauseTrigger(
  parts: Parts<'db' | 'clock' | 'notifier'>,
  trigger: TriggerRow,
): Promise<void> {
  const now = parts.clock.now();
  if (trigger.paused_at === null) await change(parts, trigger, { paused_at: now }, disabled(now));
}

/** It goes on from the present: what happened during the pause starts nothing. */
export async function resumeTrigger(parts: TriggerParts, trigger: TriggerRow): Promise<void> {
  const { clock } = parts;
  if (trigger.paused_at === null) {
    await change(parts, trigger, FRESH);
    return;
  }
  const instance = await instanceOf(parts, trigger);
  const begun = instance && (await startingState(parts, await watchOf(parts, instance)));
  const next_tick_at =
    trigger.cron === null ? null : nextTick(trigger.cron, trigger.timezone ?? 'UTC', clock.now());
  await change(parts, trigger, { paused_at: null, next_tick_at, ...FRESH }, begun);
}

export async function deleteTrigger({ db }: Parts<'db'>, { id, instance_id }: TriggerRow): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await trx.deleteFrom('triggers').where('id', '=', id).execute();
    if (instance_id) await trx.deleteFrom('trigger_instances').where('id', '=', instance_id).execute();
  });
}

/** If `columns` has a version, it stores nothing and returns false where another was saved since `trigger` was read. */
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
