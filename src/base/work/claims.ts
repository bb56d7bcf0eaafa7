import { type SelectQueryBuilder, sql } from 'kysely';
import type { Tables } from '../database/tables.ts';
import type { Services } from '../services.ts';
import type { Instance } from './instance.ts';

/** Of one duty, in one process. */
const MAX_AT_ONCE = 256;

type ClaimedTable = 'webhooks' | 'trigger_instances' | 'triggers';

export type Worker = Services & { instance: Instance };

export type Ids<Table extends keyof Tables> = SelectQueryBuilder<Tables, Table, { id: string }>;

interface Duty<Table extends ClaimedTable> {
  /** Also the notifier's topic that has the rows looked at again. */
  table: Table;
  /** The rows that need work now, the most urgent first. */
  due(): Ids<Table>;
  work(id: string): Promise<void>;
}

/**
 * Works on each row that is due, until `stopping` aborts. Each row has a task of its own, so that a slow one holds
 * up no other, and one server at a time claims it. A claim lasts as long as its server is listed as alive.
 */
export async function workOnDueRows<Table extends ClaimedTable>(
  { db, log, notifier, instance }: Worker,
  { table, due, work }: Duty<Table>,
  stopping: AbortSignal,
): Promise<void> {
  const tasks = new Map<string, Promise<void>>();
  const rows = sql.table(table);
  // A claim of our own with no task is one that could not be released.
  const isFree = sql<boolean>`(claimed_by is null or claimed_by not in (select id from instances where id != ${instance.id}))`;

  async function claimAndWork(id: string): Promise<void> {
    // Locking the row checks both conditions against its latest version, so it is not worked on twice.
    const ready = due()
      .where(sql.ref(`${table}.id`), '=', id)
      .where(isFree)
      .forNoKeyUpdate()
      .skipLocked();
    const { numAffectedRows } = await sql`
      update ${rows} set claimed_by = ${instance.id} where id in ${ready}
    `.execute(db);
    if (!numAffectedRows) return;
    try {
      await work(id);
    } finally {
      await sql`update ${rows} set claimed_by = null where id = ${id} and claimed_by = ${instance.id}`.execute(
        db,
      );
    }
  }

  try {
    for await (const _ of notifier.watch(table, stopping)) {
      const found = await due().where(isFree).limit(MAX_AT_ONCE).execute();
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
