import { invalidField, TollgateError } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { toMicros } from '../../base/money.ts';
import type { Parts } from '../../base/parts.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import { workspaceUser } from '../../engine/accounts/accounts.ts';
import { accountFor, type TriggerAccountParts } from '../../engine/triggers/account.ts';
import { newInstance, type Watch } from '../../engine/triggers/instances.ts';
import { type TriggerType, triggerType } from '../../engine/triggers/types.ts';
import { checkTemplate } from './prompt.ts';
import type { TriggerRow } from './rows.ts';
import { checkSchedule, nextTick, TICK_SCHEMA } from './schedule.ts';
import type { TriggerChanges, TriggerDefinition } from './wire.ts';

type DefinitionParts = TriggerAccountParts & Parts<'environments' | 'pricing'>;

const DEFAULTS = { max_concurrent_runs: 3, max_runs_per_hour: 60, keep_session_minutes: 60 };

/** Everything is checked, and the app is asked where things stand, before anything is stored. Returns the id. */
export async function createTrigger(
  parts: DefinitionParts,
  workspaceId: string,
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
    account_holder: watch?.account.user_info ?? null,
    ...{ instance_id: null, last_seq: 0, cron: null, timezone: null, next_tick_at: null },
    ...{ tool_call_cap: null, budget_micros: null, paused_at: null, claimed_by: null },
    ...{ failures: 0, retry_at: 0, problem: null, created_at: clock.now(), updated_at: clock.now() },
  };
  const columns = await checkedColumns(parts, blank, watch, settings);
  const instance = watch && (await newInstance(parts, watch, id));

  await db.transaction().execute(async (trx) => {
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
export async function checkedColumns(
  parts: Parts<'clock' | 'environments' | 'knownValues' | 'pricing'>,
  trigger: TriggerRow,
  type: TriggerType | undefined,
  { environment_id, account, cron, timezone, budget_usd, ...asGiven }: TriggerChanges,
): Promise<Partial<TriggerRow>> {
  const { environments, pricing, clock } = parts;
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
    columns.environment_id = (await environments.get(trigger.workspace_id, environment_id)).id;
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
