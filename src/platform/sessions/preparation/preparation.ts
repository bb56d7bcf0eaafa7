import { addAbortListener } from 'node:events';
import { Readable } from 'node:stream';
import { MINUTE } from '../../../base/clock.ts';
import { type ErrorCode, TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import type { EventBody } from '../events.ts';
import type { LeaseRow, SessionRow } from '../rows.ts';
import { outOfMemoryMessage, type SuperviseParts, supervise } from '../supervise.ts';

export type PreparationParts = SuperviseParts & Parts<'knownValues' | 'limits' | 'sessions'>;

/** Of one command. The rest is dropped, but for its end. */
const LOGGED_LENGTH = 1_000_000;
const EVENT_LENGTH = 20_000;
const TAIL_LENGTH = 2000;
const TAIL_LINES = 10;

interface Command {
  spec: SandboxSpec;
  /** Begins the message of a failure, such as `The setup command "npm ci"`. */
  what: string;
  code: ErrorCode;
  /** The fix, given the end of the command's output. */
  advise(tail: string): string;
}

/** One try at getting a session ready, under the lease of the work that needs it. Its log goes into the transcript. */
export class Preparation {
  readonly session: SessionRow;
  readonly lease: LeaseRow;
  /** Aborts when the work is asked to stop. */
  readonly signal: AbortSignal;
  readonly #parts: PreparationParts;

  constructor(parts: PreparationParts, session: SessionRow, lease: LeaseRow, signal: AbortSignal) {
    this.#parts = parts;
    this.session = session;
    this.lease = lease;
    this.signal = signal;
  }

  /** Tells the user what happens next, in one line. */
  announce(text: string): Promise<void> {
    return this.#emit({ type: 'setup.step', data: { text } });
  }

  /** Runs a command with its output in the log, and throws unless it succeeds. */
  async run({ spec, what, code, advise }: Command): Promise<void> {
    const { limits } = this.#parts;
    const ended = await supervise(this.#parts, this.lease, spec, limits.run_minutes * MINUTE, (process) =>
      this.#log(process),
    );
    const { exitCode, tail } = ended.result;
    if (ended.outOfDisk) throw ended.outOfDisk;
    if (exitCode === 0 && !ended.timedOut && !this.signal.aborted) return;
    const failed = (how: string): TollgateError => new TollgateError(code, `${what} ${how}`);
    if (this.signal.aborted) throw failed('was stopped.');
    if (ended.ranOutOfMemory) throw failed(`failed. ${outOfMemoryMessage(limits)}`);
    if (ended.timedOut) {
      throw failed(`took more than ${limits.run_minutes} min. Have the operator raise limits.run_minutes.`);
    }
    const output =
      tail.trim() && ` Its output ended with:\n${tail.trim().split('\n').slice(-TAIL_LINES).join('\n')}`;
    throw failed(`exited with ${exitCode}. ${advise(tail)}${output}`);
  }

  async #log(process: SandboxProcess): Promise<{ exitCode: number; tail: string }> {
    using known = await this.#parts.knownValues.follow(this.session.workspace_id);
    addAbortListener(this.signal, process.stop);
    process.stdin.end();
    let tail = '';
    let length = 0;
    const follow = async (output: Readable): Promise<void> => {
      const clean = Readable.from(known.scrubber.stream(output), { objectMode: false }).setEncoding('utf8');
      for await (const chunk of clean as AsyncIterable<string>) {
        tail = (tail + chunk).slice(-TAIL_LENGTH);
        for (let at = 0; at < chunk.length && length < LOGGED_LENGTH; at += EVENT_LENGTH) {
          const text = chunk.slice(at, at + EVENT_LENGTH);
          length += text.length;
          const cut = length < LOGGED_LENGTH ? '' : '\n[The rest of this output is left out.]\n';
          await this.#emit({ type: 'setup.output', data: { text: text + cut } });
        }
      }
    };
    await Promise.all([follow(process.stdout), follow(process.stderr)]);
    return { exitCode: await process.exited, tail };
  }

  #emit(event: EventBody): Promise<void> {
    return this.#parts.sessions.change(this.session.id, (change) => change.emit(event));
  }
}
