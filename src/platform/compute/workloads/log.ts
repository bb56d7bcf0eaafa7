import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../../base/database/database.ts';
import { sizeOf } from '../../../base/fit.ts';
import { retryDuringOutage } from '../../../base/outage.ts';
import type { Parts } from '../../../base/parts.ts';
import { KEEP_ALIVE_MS } from '../../../tenancy/event-stream.ts';
import type { WorkloadRow } from '../rows.ts';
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

/** Output gathers for this long between writes, so a program that floods its log waits, and the database does not. */
const PAUSE_MS = 25;
const TAIL_CHARS = 1000;
/** At most 2,000 characters, ending at a line's end where it can. */
const PIECE = /.{1,2000}$|.{0,1999}\n|.{1,2000}/gsu;

type LogWriterParts = Parts<'db' | 'compute' | 'knownValues' | 'log' | 'notifier'>;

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

/** Adds to a workload's log, and drops its beginning once it is over the limit: the end says what went wrong. */
export class LogWriter {
  readonly #parts: LogWriterParts;
  readonly #workload: WorkloadRow;
  readonly #stopped: AbortSignal;
  #length: number;
  #tail = '';
  #writing: Promise<void> = Promise.resolve();

  private constructor(parts: LogWriterParts, workload: WorkloadRow, stopped: AbortSignal, length: number) {
    this.#parts = parts;
    this.#workload = workload;
    this.#stopped = stopped;
    this.#length = length;
  }

  /** Output waits out an outage of the database, until `stopped` aborts. */
  static async open(parts: LogWriterParts, workload: WorkloadRow, stopped: AbortSignal): Promise<LogWriter> {
    return new LogWriter(parts, workload, stopped, await logLength(parts.db, workload.id));
  }

  /** The last of what was written. */
  get tail(): string {
    return this.#tail.toWellFormed().trim();
  }

  async copy(output: Readable): Promise<void> {
    using known = await this.#parts.knownValues.follow(this.#workload.workspace_id);
    const clean = Readable.from(known.scrubber.stream(output), { objectMode: false });
    for await (const text of clean.setEncoding('utf8')) {
      await this.#write(text);
      await sleep(PAUSE_MS);
    }
  }

  /** A line of Tollgate's own. */
  note(line: string): Promise<void> {
    return this.#write(`${/[^\n]$/.test(this.#tail) ? '\n' : ''}[tollgate] ${line}\n`);
  }

  flushed(): Promise<void> {
    return this.#writing;
  }

  #write(output: string): Promise<void> {
    // A NUL would make tools such as grep take the whole log for binary.
    const text = output.replaceAll('\0', '\ufffd');
    this.#tail = (this.#tail + text).slice(-TAIL_CHARS);
    this.#writing = this.#writing
      .then(() => this.#store(text))
      .catch((err) => this.#parts.log.error({ err, workload: this.#workload.id }, 'could not write a log'));
    return this.#writing;
  }

  async #store(output: string): Promise<void> {
    const { db, compute, notifier } = this.#parts;
    const workload_id = this.#workload.id;
    const pieces = Array.from(output.matchAll(PIECE), ({ 0: text, index }) => ({
      workload_id,
      position: this.#length + index + text.length,
      text,
    }));
    const insert = db
      .insertInto('workload_logs')
      .values(pieces)
      .onConflict((conflict) => conflict.doNothing());
    await retryDuringOutage(() => insert.execute(), this.#stopped);
    this.#length += output.length;
    const excess = this.#length - compute.settings.log_chars;
    if (excess > 0) await dropLogUpTo(db, workload_id, excess);
    notifier.notify(topicOf(workload_id));
  }
}

export async function dropLogUpTo(db: Database, id: string, position: number): Promise<void> {
  await db
    .deleteFrom('workload_logs')
    .where('workload_id', '=', id)
    .where('position', '<=', position)
    .execute();
}
