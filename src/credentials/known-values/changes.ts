import { type Database, lock } from '../../base/database/database.ts';
import { prepared } from '../../base/database/prepared.ts';
import type { ValueChangeRow } from './rows.ts';

/** A server that is further behind than this reads all of the workspace's values again. */
const KEPT_CHANGES = 1000;

export type SourceName = ValueChangeRow['source'];

/** Tells every server that a row has a new credential. Call it last in the transaction that writes the row. */
export async function noteNewValue(
  trx: Database,
  source: SourceName,
  { id, workspace_id }: { id: string; workspace_id: string },
): Promise<void> {
  // The lock makes `seq` follow the order of the commits.
  await lock(trx, `value_changes/${workspace_id}`);
  const seq = (await lastChange(trx, workspace_id)) + 1;
  await trx.insertInto('value_changes').values({ workspace_id, seq, source, source_id: id }).execute();
  await trx
    .deleteFrom('value_changes')
    .where('workspace_id', '=', workspace_id)
    .where('seq', '<=', seq - KEPT_CHANGES)
    .execute();
}

const newest = prepared((db, workspaceId: string) =>
  db
    .selectFrom('value_changes')
    .select((row) => row.fn.max('seq').as('seq'))
    .where('workspace_id', '=', workspaceId),
);

export async function lastChange(db: Database, workspaceId: string): Promise<number> {
  return (await newest(db, workspaceId))[0]?.seq ?? 0;
}

/** Oldest first. Undefined if some of the changes are no longer kept. */
export async function changesAfter(
  db: Database,
  workspaceId: string,
  seq: number,
): Promise<ValueChangeRow[] | undefined> {
  const changes = await db
    .selectFrom('value_changes')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('seq', '>', seq)
    .orderBy('seq')
    .execute();
  return changes[0]?.seq === seq + 1 ? changes : undefined;
}
