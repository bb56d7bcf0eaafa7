import type { Database } from '../../../base/database/database.ts';
import { sizeOf } from '../../../base/fit.ts';
import type { Parts } from '../../../base/parts.ts';
import { KEEP_ALIVE_MS } from '../../sessions/transcript.ts';
import { findWorkload, isAtRest, topicOf } from './store.ts';

export type LogReaderParts = Parts<'db' | 'limits' | 'notifier'>;

/** Room in a tool's result for the rest of the page. */
const FRAME_CHARS = 300;

export interface LogPage {
  text: string;
  /** The `after` of the next page. */
  next: number;
  /** More can be read at once. */
  has_more: boolean;
  /** The work has ended, and this is the last page. */
  done: boolean;
  status: string;
}

/** In characters, counting those that were dropped. */
export async function logLength(db: Database, id: string): Promise<number> {
  const { length } = await db
    .selectFrom('workload_logs')
    .select(({ fn }) => fn.max('position').as('length'))
    .where('workload_id', '=', id)
    .executeTakeFirstOrThrow();
  return Number(length ?? 0);
}

/** The page that follows `after`, as soon as it is full or the last, or else as it is when `signal` aborts. */
export async function awaitPage(
  parts: LogReaderParts,
  id: string,
  after: number,
  signal: AbortSignal,
): Promise<LogPage> {
  for await (const _ of parts.notifier.watch(topicOf(id), signal)) {
    const page = await readPage(parts, id, after);
    if (page.has_more || page.done) return page;
  }
  return readPage(parts, id, after);
}

/** The log as server-sent events. It reads only as fast as its client, and ends when the work has. */
export async function* streamLog(
  parts: LogReaderParts,
  id: string,
  from: number,
  signal: AbortSignal,
): AsyncGenerator<string> {
  let after = from;
  let quietSince = Number.NEGATIVE_INFINITY;
  for await (const _ of parts.notifier.follow(topicOf(id), signal)) {
    let page: LogPage;
    do {
      page = await readPage(parts, id, after);
      after = page.next;
      if (page.text) yield `id: ${after}\nevent: log\ndata: ${JSON.stringify({ text: page.text })}\n\n`;
    } while (page.has_more);
    if (page.done) return yield `event: done\ndata: ${JSON.stringify({ status: page.status })}\n\n`;
    if (performance.now() - quietSince >= KEEP_ALIVE_MS) {
      quietSince = performance.now();
      yield ': open\n\n';
    }
  }
}

async function readPage({ db, limits }: Parts<'db' | 'limits'>, id: string, after: number): Promise<LogPage> {
  // The row is read first: if its server has released the workload, the whole log is already stored.
  const workload = await findWorkload(db, { id });
  const maxChars = limits.tool_result_chars - FRAME_CHARS;
  const length = await logLength(db, id);
  const unread = db.selectFrom('workload_logs').where('workload_id', '=', id).where('position', '>', after);
  const first = await unread.select('position').orderBy('position').limit(1).executeTakeFirst();
  const pieces = await unread
    .select(['position', 'text'])
    .where('position', '<=', (first?.position ?? 0) + Math.max(0, maxChars))
    .orderBy('position')
    .execute();

  let [text, next, size] = ['', after, 0];
  for (const piece of pieces) {
    const dropped = piece.position - piece.text.length - next;
    const added =
      dropped > 0
        ? `[tollgate] ${dropped} characters were dropped here, past compute.log_chars or retention.compute_log_days.\n${piece.text}`
        : piece.text.slice(-dropped).toWellFormed();
    size += sizeOf(added);
    if (text && size > maxChars) break;
    text += added;
    next = piece.position;
  }
  const has_more = next < length;
  const isOver = !workload || (isAtRest(workload) && workload.instance_id === null);
  return { text, next, has_more, done: isOver && !has_more, status: workload?.status ?? 'stopped' };
}
