import type { Database } from '../../../base/database/database.ts';
import { type Rows, readPage } from '../../../base/database/pages.ts';
import type { ToolCallRow } from '../rows.ts';
import { lastBatch } from './filing.ts';
import { AFTER_ALL, matches, type Search } from './search.ts';

/** The number of a batch and, if only a part of it has been read, the id of the last call that was. */
export const POSITION = /^\d{1,15}(\.\w+)?$/;

/** One request looks at about this many calls, however few of them match. */
const MAX_LOOKED_AT = 1000;

/** The calls that match and were filed after `position`, oldest first, and the position to go on from. */
export async function readFeed(
  db: Database,
  workspaceId: string,
  search: Search,
  position: string | undefined,
  limit: number,
): Promise<Rows<ToolCallRow> & { position: string }> {
  const newest = await lastBatch(db, workspaceId);
  if (position === undefined) return { rows: [], hasMore: false, position: String(newest) };
  const [number, id = AFTER_ALL] = position.split('.');
  const batch = Number(number);
  const farthest = await db
    .selectFrom('tool_calls')
    .select('batch')
    .where('workspace_id', '=', workspaceId)
    .where('batch', '>', batch)
    .orderBy('batch')
    .limit(1)
    .offset(MAX_LOOKED_AT)
    .executeTakeFirst();
  const end = Math.min(farthest?.batch ?? newest, newest);
  const { rows, hasMore } = await readPage(
    db.selectFrom('tool_calls').selectAll().where('batch', '<=', end).where(matches(search)),
    { columns: ['batch', 'id'], direction: 'asc' },
    { limit, after: [batch, id] },
  );
  const last = hasMore && rows.at(-1);
  if (last) return { rows, hasMore, position: `${last.batch}.${last.id}` };
  return { rows, hasMore: end < newest, position: String(Math.max(end, batch)) };
}
