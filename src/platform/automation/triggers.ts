import type { TriggerInstanceRow, TriggerRow } from '../../base/database/tables.ts';
import { notFound } from '../../base/errors.ts';
import {
  beginning,
  changeInstance,
  disabled,
  getInstance,
  watchOf,
} from '../../engine/triggers/instances.ts';
import { triggerType } from '../../engine/triggers/types.ts';
import type { Platform } from '../platform.ts';
import { checkedColumns } from './definition.ts';
import { nextTick } from './schedule.ts';
import type { TriggerChanges } from './wire.ts';

/** Whoever changes a trigger may have mended it, so it tries again at once. */
const FRESH = { failures: 0, retry_at: 0, problem: null };

export async function getTrigger(
  { db }: Platform,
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
  { engine }: Platform,
  { workspace_id, instance_id }: TriggerRow,
): Promise<TriggerInstanceRow | undefined> {
  return instance_id === null ? undefined : getInstance(engine, workspace_id, instance_id);
}

/** Another account is watched from now on. */
export async function updateTrigger(
  platform: Platform,
  trigger: TriggerRow,
  changes: TriggerChanges,
): Promise<void> {
  const { engine } = platform;
  const instance = await instanceOf(platform, trigger);
  const type = instance && triggerType(await engine.catalogs.of(trigger.workspace_id), instance.slug);
  const columns = await checkedColumns(platform, trigger, type, changes);
  const watch =
    instance && changes.account !== undefined && (await watchOf(engine, instance, changes.account));
  const begun =
    watch && watch.account.id !== instance.account_id ? await beginning(engine, watch) : undefined;
  const moved = begun && { ...begun, ...(trigger.paused_at !== null && disabled(trigger.paused_at)) };
  await change(platform, trigger, { ...columns, ...FRESH }, moved);
}

export async function pauseTrigger(platform: Platform, trigger: TriggerRow): Promise<void> {
  const now = platform.clock.now();
  if (trigger.paused_at === null) await change(platform, trigger, { paused_at: now }, disabled(now));
}

/** It goes on from the present: what happened during the pause starts nothing. */
export async function resumeTrigger(platform: Platform, trigger: TriggerRow): Promise<void> {
  const { engine, clock } = platform;
  if (trigger.paused_at === null) return change(platform, trigger, FRESH);
  const instance = await instanceOf(platform, trigger);
  const begun = instance && (await beginning(engine, await watchOf(engine, instance)));
  const next_tick_at =
    trigger.cron === null ? null : nextTick(trigger.cron, trigger.timezone ?? 'UTC', clock.now());
  await change(platform, trigger, { paused_at: null, next_tick_at, ...FRESH }, begun);
}

export async function deleteTrigger({ db }: Platform, { id, instance_id }: TriggerRow): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await trx.deleteFrom('triggers').where('id', '=', id).execute();
    if (instance_id) await trx.deleteFrom('trigger_instances').where('id', '=', instance_id).execute();
  });
}

async function change(
  { db, clock, notifier }: Platform,
  { id, instance_id }: TriggerRow,
  columns: Partial<TriggerRow>,
  ofInstance?: Partial<TriggerInstanceRow>,
): Promise<void> {
  await db.transaction().execute(async (trx) => {
    await trx
      .updateTable('triggers')
      .set({ ...columns, updated_at: clock.now() })
      .where('id', '=', id)
      .execute();
    if (instance_id && ofInstance) await changeInstance(trx, instance_id, ofInstance, clock.now());
  });
  notifier.notify('triggers');
}
