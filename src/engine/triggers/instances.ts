import type { Database } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import { notFound } from '../../base/errors.ts';
import { digest, newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import { userOf } from '../accounts/accounts.ts';
import type { AccountRow } from '../accounts/rows.ts';
import type { Watcher } from '../toolkit/trigger.ts';
import { accountFor, readerOf, type TriggerAccountParts } from './account.ts';
import type { TriggerInstanceRow } from './rows.ts';
import { type TriggerType, triggerType } from './types.ts';

/** All that it takes to watch an app. */
export interface Watch extends TriggerType {
  account: AccountRow;
  config: Record<string, unknown>;
  watcher: Watcher;
}

/** Throws unless the account is active. `account` moves the instance to another of its user's. */
export async function watchOf(
  parts: Parts<'accounts' | 'catalogs'>,
  instance: TriggerInstanceRow,
  account = instance.account_id,
): Promise<Watch> {
  const user = userOf(instance);
  const type = triggerType(await parts.catalogs.of(user.workspaceId), instance.slug);
  const config = readJson(instance.config);
  const watcher = type.trigger.prepare(config);
  return { ...type, config, watcher, account: await accountFor(parts, user, type.toolkit, account) };
}

/** Asks the app where things stand, so that nothing earlier becomes an event. It stores nothing. */
export async function startingState(parts: TriggerAccountParts, { toolkit, account, watcher }: Watch) {
  const now = parts.clock.now();
  const cursor = await watcher.start(readerOf(parts, toolkit, account), now);
  return {
    account_id: account.id,
    auth_config_id: account.auth_config_id,
    poll_cursor: JSON.stringify(cursor ?? null),
    polled_at: now,
    next_poll_at: now + watcher.intervalMs,
    disabled_at: null,
    failures: 0,
    problem: null,
  } satisfies Partial<TriggerInstanceRow>;
}

/** Builds the row without storing it, so that an owner can store both rows in one transaction. */
export async function newInstance(
  parts: TriggerAccountParts,
  watch: Watch,
  ownerId: string | null,
): Promise<TriggerInstanceRow> {
  const begun = await startingState(parts, watch);
  return {
    id: newId('ti'),
    workspace_id: watch.account.workspace_id,
    user_id: watch.account.user_id,
    slug: watch.trigger.slug,
    config: JSON.stringify(watch.config),
    fingerprint: ownerId ?? fingerprintOf(watch),
    owner_id: ownerId,
    ...begun,
    version: 1,
    last_dropped: null,
    claimed_by: null,
    created_at: begun.polled_at,
    updated_at: begun.polled_at,
  };
}

/** The same type, account and config give the same instance, enabled. Returns its id. */
export async function upsertInstance(parts: TriggerAccountParts, watch: Watch): Promise<string> {
  const { db } = parts;
  const same = db.selectFrom('trigger_instances').selectAll().where('fingerprint', '=', fingerprintOf(watch));
  const known = await same.executeTakeFirst();
  if (known) {
    await enableInstance(parts, known);
    return known.id;
  }
  await db
    .insertInto('trigger_instances')
    .values(await newInstance(parts, watch, null))
    .onConflict((conflict) => conflict.column('fingerprint').doNothing())
    .execute();
  return (await same.executeTakeFirstOrThrow()).id;
}

export async function getInstance(
  { db }: Parts<'db'>,
  workspaceId: string,
  id: string,
): Promise<TriggerInstanceRow> {
  const instance = await findRow(db, 'trigger_instances', { id, workspace_id: workspaceId });
  if (!instance) throw notFound('trigger instance', id);
  return instance;
}

/** What happened while it was disabled is not reported. */
export async function enableInstance(
  parts: TriggerAccountParts,
  instance: TriggerInstanceRow,
): Promise<void> {
  if (instance.disabled_at === null) return;
  const begun = await startingState(parts, await watchOf(parts, instance));
  await changeInstance(parts.db, instance.id, begun, parts.clock.now());
}

export function disabled(now: number): Partial<TriggerInstanceRow> {
  return { disabled_at: now, next_poll_at: null };
}

/** Raises the version, so the result of a running poll is discarded. */
export async function changeInstance(
  db: Database,
  id: string,
  changes: Partial<TriggerInstanceRow>,
  now: number,
): Promise<void> {
  await db
    .updateTable('trigger_instances')
    .set((row) => ({ ...changes, version: row('version', '+', 1), updated_at: now }))
    .where('id', '=', id)
    .execute();
}

function fingerprintOf({ account, trigger, config }: Watch): string {
  const settings = Object.entries(config).sort(([a], [b]) => (a < b ? -1 : 1));
  return digest(JSON.stringify([account.id, trigger.slug, settings]));
}
