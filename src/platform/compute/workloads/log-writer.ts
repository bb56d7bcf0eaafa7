import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../../base/database/database.ts';
import { retryDuringOutage } from '../../../base/outage.ts';
import type { Parts } from '../../../base/parts.ts';
import type { WorkloadRow } from '../rows.ts';
import { logLength } from './log-reader.ts';
import { topicOf } from './store.ts';

/** Output gathers for this long between writes, so a program that floods its log waits, and the database does not. */
const PAUSE_MS = 25;
const TAIL_CHARS = 1000;
/** At most 2,000 characters, ending at a line's end where it can. */
const PIECE = /.{1,2000}$|.{0,1999}\n|.{1,2000}/gsu;

type LogWriterParts = Parts<'db' | 'compute' | 'knownValues' | 'log' | 'notifier'>;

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
