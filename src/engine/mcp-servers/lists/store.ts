// An imported server has one list, in its row of `imports`. A vendor's has one for each account, in `tool_lists`.

import { type Database, lock } from '../../../base/database/database.ts';
import { findRow, updateRows } from '../../../base/database/queries.ts';
import { digest, newId } from '../../../base/ids.ts';
import { readJson } from '../../../base/json.ts';
import type { ToolsRow } from '../../catalog/rows.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { columnsOf, type ToolList } from './tool-list.ts';

export const LIST_TABLES = ['imports', 'tool_lists'] as const;

export type ListTable = (typeof LIST_TABLES)[number];

/** One toolkit of one workspace. */
export type Owner = Pick<ToolsRow, 'workspace_id' | 'slug'>;

export interface Review {
  isFollowed: boolean;
  accepted: string[];
}

const MAX_ACCEPTED = 10_000;

export function tableOf({ kind }: Toolkit): ListTable {
  return kind === 'vendor_mcp' ? 'tool_lists' : 'imports';
}

/** Take this lock before changing any of a workspace's imports, lists or reviews. */
export function lockLists(trx: Database, workspaceId: string): Promise<void> {
  return lock(trx, `imports/${workspaceId}`);
}

export function revisionOf(
  table: ListTable,
  { tools, details }: Pick<ToolsRow, 'tools' | 'details'>,
): string {
  return table === 'imports' ? newId('rev') : digest(tools + details);
}

export async function saveList(
  trx: Database,
  table: ListTable,
  row: ToolsRow,
  list: ToolList,
  others: Partial<ToolsRow> = {},
): Promise<void> {
  const columns = columnsOf(list);
  const isSame = columns.tools === row.tools && columns.details === row.details;
  const { waiting, gone } = columns;
  const changes = isSame ? { waiting, gone } : { ...columns, revision: revisionOf(table, columns) };
  await updateRows(trx, table, { id: row.id }, { ...changes, ...others });
}

export async function reviewOf(db: Database, { workspace_id, slug }: Owner): Promise<Review> {
  const row = await findRow(db, 'server_reviews', { workspace_id, slug });
  return { isFollowed: row?.is_followed === 1, accepted: readJson(row?.accepted ?? '[]') };
}

export async function saveReview(
  trx: Database,
  { workspace_id, slug }: Owner,
  review: Review,
): Promise<void> {
  const columns = {
    is_followed: review.isFollowed ? 1 : 0,
    accepted: JSON.stringify([...new Set(review.accepted)].slice(-MAX_ACCEPTED)),
  } as const;
  await trx
    .insertInto('server_reviews')
    .values({ workspace_id, slug, ...columns })
    .onConflict((conflict) => conflict.columns(['workspace_id', 'slug']).doUpdateSet(columns))
    .execute();
}

export function acceptsBy({ isFollowed, accepted }: Review): (fingerprint: string) => boolean {
  const fingerprints = new Set(accepted);
  return (fingerprint) => isFollowed || fingerprints.has(fingerprint);
}

/** The toolkit's lists that have changes waiting. Lists that are alike come as one, with their count. */
export async function* waitingLists(
  db: Database,
  table: ListTable,
  { workspace_id, slug }: Owner,
): AsyncGenerator<{ row: ToolsRow; count: number }> {
  const groups = await db
    .selectFrom(table)
    .select(({ fn }) => [fn.min<string>('id').as('id'), fn.countAll().as('count')])
    .where((row) => row.and({ workspace_id, slug }))
    .where('waiting', 'is not', null)
    .groupBy(['revision', 'waiting'])
    .orderBy('id')
    .execute();
  for (const { id, count } of groups) {
    const row = await findRow(db, table, { id });
    if (row) yield { row, count: Number(count) };
  }
}
