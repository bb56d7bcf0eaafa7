import { type Expression, type RawBuilder, type SelectQueryBuilder, sql } from 'kysely';
import type { Database } from '../database/database.ts';
import type { Tables } from '../database/tables.ts';
import type { Parts } from '../parts.ts';
import type { Instance } from './instance.ts';

// Running work is a row that names the instance which holds it.

/** For one kind of work, in one process. */
const MAX_AT_ONCE = 256;

/** The column that names the instance, such as `webhooks.claimed_by`. */
export type HolderColumn<Table extends keyof Tables = keyof Tables> = Table extends unknown
  ? `${Table}.${Extract<keyof Tables[Table], 'instance_id' | 'claimed_by' | 'server_id'>}`
  : never;

export type Ids<Table extends keyof Tables> = SelectQueryBuilder<Tables, Table, { id: string }>;

interface DueWork<Table extends keyof Tables> {
  /** Notifying the topic with this column's table name makes the rows be looked at again. */
  holder: HolderColumn<Table>;
  /** The rows that need work now, the most urgent first. */
  due(): Ids<Table>;
  work(id: string): Promise<void>;
}

/**
 * The one rule for whether a row's holder still exists: its instance is listed, and not just by a restored backup.
 * A dead instance stays listed until its sandboxes are gone, so nobody takes over files that are still in use.
 */
export function isHeld(holder: HolderColumn): RawBuilder<boolean> {
  return sql`exists (select 1 from instances where instances.id = ${sql.ref(holder)} and instances.url is not null)`;
}

/** Held by no other instance. This instance's own claim may be left from a failed release; only the caller can tell. */
export function isFree(holder: HolderColumn, instance: Pick<Instance, 'id'>): Expression<boolean> {
  return sql`(not ${isHeld(holder)} or ${sql.ref(holder)} = ${instance.id})`;
}

/** Makes this instance the holder of the free rows among `rows`. False if none is free. */
export async function claim<Table extends keyof Tables>(
  { db, instance }: Parts<'db' | 'instance'>,
  holder: HolderColumn<Table>,
  rows: Ids<Table>,
): Promise<boolean> {
  const [table, column] = partsOf(holder);
  // Locking a row checks the conditions against its latest version, so it is not claimed twice.
  const free = rows.where(isFree(holder, instance)).forNoKeyUpdate().skipLocked();
  const update = sql`update ${sql.table(table)} set ${sql.ref(column)} = ${instance.id} where id in ${free}`;
  return Boolean((await update.execute(db)).numAffectedRows);
}

/** Frees the rows that an instance still holds: all of them, or the one with this `id`. */
export async function release(
  db: Database,
  holder: HolderColumn,
  instanceId: string,
  id?: string,
): Promise<void> {
  const [table, column] = partsOf(holder);
  const only = id === undefined ? sql`` : sql`and id = ${id}`;
  await sql`update ${sql.table(table)} set ${sql.ref(column)} = null where ${sql.ref(column)} = ${instanceId} ${only}`.execute(
    db,
  );
}

export function rowsHeldBy(holder: HolderColumn, instanceId: string): RawBuilder<{ id: string }> {
  return sql`select * from ${sql.table(partsOf(holder)[0])} where ${sql.ref(holder)} = ${instanceId}`;
}

function partsOf(holder: string): [table: string, column: string] {
  return holder.split('.') as [string, string];
}

/**
 * Works on each row that is due, until `stopping` aborts. Each row has a task of its own, so that a slow row holds
 * up no other, and only one server at a time claims a row.
 */
export async function workOnDueRows<Table extends keyof Tables>(
  { db, log, notifier, instance }: Parts<'db' | 'log' | 'notifier' | 'instance'>,
  { holder, due, work }: DueWork<Table>,
  stopping: AbortSignal,
): Promise<void> {
  const tasks = new Map<string, Promise<void>>();
  const [table] = partsOf(holder);

  async function claimAndWork(id: string): Promise<void> {
    if (!(await claim({ db, instance }, holder, due().where(sql.ref(`${table}.id`), '=', id)))) return;
    await work(id).finally(() => release(db, holder, instance.id, id));
  }

  try {
    for await (const _ of notifier.watch(table, stopping)) {
      const found = await due().where(isFree(holder, instance)).limit(MAX_AT_ONCE).execute();
      const waiting = found.filter(({ id }) => !tasks.has(id));
      for (const { id } of waiting.slice(0, MAX_AT_ONCE - tasks.size)) {
        const task = claimAndWork(id)
          .catch((err) => log.error({ err, id }, 'background work failed'))
          .finally(() => tasks.delete(id));
        tasks.set(id, task);
      }
    }
  } finally {
    await Promise.all(tasks.values());
  }
}
