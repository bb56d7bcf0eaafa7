import { addAbortListener, once } from 'node:events';
import { z } from 'zod';
import { SECOND } from '../../base/clock.ts';
import { parseJson } from '../../base/documents.ts';
import { messageOf } from '../../base/errors.ts';
import { newId } from '../../base/ids.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import type { Limits } from '../../base/limits.ts';
import { explain } from '../../base/log.ts';
import type { Parts } from '../../base/parts.ts';
import { holdingReplies } from '../../base/reply-memory.ts';
import { readHead } from '../../sandbox/capture.ts';
import type { SandboxProcess, SandboxSpec } from '../../sandbox/driver.ts';
import { HOME, type Owners, type WorkbenchHost } from './host.ts';

export const OUTPUT_FOLDER = `${HOME}/.code_out`;
/** How long a cell that is out of time has to end by itself, which keeps its variables. */
const GRACE_MS = 2 * SECOND;
const START_MS = 30 * SECOND;
const STDERR_BYTES = 2000;
const LOST = 'Variables are lost, and files are kept.';

export interface Cell {
  id: string;
  language: 'python' | 'bash';
  code: string;
  /** Aborts when the key that started it ends. That stops the kernel, since a cell can outlive an interrupt. */
  revoked: AbortSignal | undefined;
  /** Runs a helper for the cell. `ended` aborts when the cell ends or is out of time. */
  answer(call: HelperCall, ended: AbortSignal): Promise<unknown>;
}

export type Outputs = Record<(typeof STREAMS)[number], string>;

export interface CellResult {
  outputs: Outputs;
  /** Empty if it succeeded. */
  error: string;
}

const NEWLINE = 0x0a;
/** Room for a piece of output, however low the limit on a request. */
const SPARE_BYTES = 2 ** 20;

export const STREAMS = ['results', 'stdout', 'stderr'] as const;

const cell = z.string();

/** A kernel's messages. A cell can forge any of them, so they are trusted no more than the cell is. */
const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('output'), cell, stream: z.enum(STREAMS), text: z.string() }),
  z.object({ type: z.literal('call'), cell, id: z.int(), helper: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('done'), cell, error: z.string().max(4000), left_threads: z.boolean() }),
]);

type Message = z.output<typeof messageSchema>;
export type HelperCall = Extract<Message, { type: 'call' }>;

/** One Python process in its sandbox. Its messages are read only during a cell. */
export class Kernel {
  readonly id: string = newId('krn');
  readonly #parts: Parts<'limits' | 'log'>;
  readonly #process: SandboxProcess;
  readonly #messages: AsyncGenerator<Message, undefined>;
  readonly #stderr: Promise<string>;
  readonly #ready: Promise<unknown>;
  readonly #gone: Promise<unknown>;
  readonly #stopped = new AbortController();
  readonly #calls = new Set<Promise<void>>();
  #sending = Promise.resolve();

  static start(
    parts: Parts<'limits' | 'log'>,
    host: WorkbenchHost,
    owners: Owners,
    spec: SandboxSpec,
  ): Promise<Kernel> {
    return new Promise((resolve, reject) => {
      const gone: Promise<void> = host
        .withSandbox(owners, 'workbench', spec, async (process, stopped) => {
          const kernel = new Kernel(parts, process, gone);
          resolve(kernel);
          const signal = AbortSignal.any([stopped, kernel.#stopped.signal]);
          await Promise.race([process.exited, once(signal, 'abort')]).finally(() => kernel.#stopped.abort());
        })
        .catch(reject);
    });
  }

  private constructor(parts: Parts<'limits' | 'log'>, process: SandboxProcess, gone: Promise<unknown>) {
    this.#parts = parts;
    this.#process = process;
    this.#gone = gone;
    this.#messages = messagesIn(process.stdout, parts.limits);
    const tooSlow = setTimeout(() => this.#stopped.abort(), START_MS);
    this.#ready = this.#messages.next().finally(() => clearTimeout(tooSlow));
    this.#stderr = readHead(process.stderr, STDERR_BYTES).then(
      ({ text }) => text,
      () => '',
    );
  }

  get isStopped(): boolean {
    return this.#stopped.signal.aborted;
  }

  /** Settles once the sandbox is gone. */
  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.#gone;
  }

  /** Settles once the kernel's helper calls have finished, and so have been recorded. */
  async settled(): Promise<void> {
    await Promise.all(this.#calls);
  }

  async run(cell: Cell): Promise<CellResult> {
    const { cell_seconds, request_bytes, exec_output_bytes: output_bytes } = this.#parts.limits;
    // The time that Python takes to start is not the cell's.
    await this.#ready;
    const outputs = { results: '', stdout: '', stderr: '' };
    if (cell.revoked?.aborted) return { outputs, error: messageOf(cell.revoked.reason) };
    using _ = cell.revoked && addAbortListener(cell.revoked, () => this.#stopped.abort());
    const ended = new AbortController();
    const timers = [
      setTimeout(() => {
        ended.abort();
        void this.#send({ type: 'interrupt' });
      }, cell_seconds * SECOND),
      setTimeout(() => this.#stopped.abort(), cell_seconds * SECOND + GRACE_MS),
    ];
    const { id, language, code } = cell;
    void this.#send({
      type: 'cell',
      id,
      language,
      code,
      request_bytes,
      output_bytes,
      output_folder: OUTPUT_FOLDER,
    });
    const done = await this.#follow(cell, outputs, AbortSignal.any([ended.signal, this.#stopped.signal]));
    const isLate = ended.signal.aborted;
    ended.abort();
    for (const timer of timers) clearTimeout(timer);
    if (done && !isLate) return { outputs, error: done.error };

    // The threads of a cell that is out of time would go on with its work during the next one.
    if (!done || done.left_threads) await this.stop();
    if (cell.revoked?.aborted) return { outputs, error: `${messageOf(cell.revoked.reason)} ${LOST}` };
    if (!isLate) return { outputs, error: `${await this.#whyStopped()} ${LOST}` };
    const stop = `The cell was stopped after ${cell_seconds} seconds (limits.cell_seconds). Do less in one cell.`;
    return { outputs, error: `${stop} ${this.isStopped ? LOST : 'Variables and files are kept.'}` };
  }

  /** Undefined if the kernel ends before the cell does. */
  async #follow(
    cell: Cell,
    outputs: Outputs,
    ended: AbortSignal,
  ): Promise<Extract<Message, { type: 'done' }> | undefined> {
    const { batch_tools, exec_output_bytes } = this.#parts.limits;
    for (;;) {
      const { value: message } = await this.#messages.next();
      if (!message) return undefined;
      if (message.type === 'call') {
        while (this.#calls.size >= batch_tools && !ended.aborted) await this.#untilACallEnds(ended);
        if (this.#calls.size >= batch_tools) return undefined;
        const call: Promise<void> = this.#answer(cell, message, ended).finally(() =>
          this.#calls.delete(call),
        );
        this.#calls.add(call);
      } else if (message.type !== 'ready' && message.cell === cell.id) {
        if (message.type === 'done') return message;
        if (outputs[message.stream].length <= exec_output_bytes) outputs[message.stream] += message.text;
      }
    }
  }

  async #untilACallEnds(ended: AbortSignal): Promise<void> {
    const waiting = new AbortController();
    await Promise.race([...this.#calls, once(ended, 'abort', { signal: waiting.signal })]);
    waiting.abort();
  }

  #answer(cell: Cell, call: HelperCall, ended: AbortSignal): Promise<void> {
    return holdingReplies(this.#parts.limits, this.id, async (claim) => {
      const reply =
        ended.aborted || call.cell !== cell.id
          ? { error: 'The cell is over, so this was not sent.' }
          : await cell.answer(call, ended).then(
              (result = null) => ({ result }),
              (error) => ({ error: explain(error, this.#parts.log).message }),
            );
      claim.onOverdue = () => this.#stopped.abort();
      await this.#send({ type: 'reply', id: call.id, ...reply });
    });
  }

  /** Settles once it is written, so a kernel that does not read cannot make replies pile up. */
  #send(message: object): Promise<void> {
    const write = (text: string): Promise<unknown> =>
      new Promise((resolve) => this.#process.stdin.write(text, resolve));
    // One at a time, since a large message is written in pieces.
    this.#sending = this.#sending.then(async () => {
      for await (const piece of writeInPieces(message)) if (!this.isStopped) await write(piece);
      await write('\n');
    });
    return this.#sending;
  }

  async #whyStopped(): Promise<string> {
    const outOfDisk = await this.#process.outOfDisk;
    if (outOfDisk) return outOfDisk.message;
    if (await this.#process.ranOutOfMemory) return 'The workbench ran out of memory. Work on less at a time.';
    const stderr = (await this.#stderr).trim();
    return `The workbench stopped before the cell finished${stderr && ` (${stderr})`}.`;
  }
}

/** Ends at the first line that is too long or is no message, as it does when the output ends or fails. */
async function* messagesIn(
  output: AsyncIterable<Buffer>,
  limits: Limits,
): AsyncGenerator<Message, undefined> {
  // A call's arguments are JSON inside a string, which can double their length.
  const maxBytes = 2 * limits.request_bytes + SPARE_BYTES;
  let pieces: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of output) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        yield messageSchema.parse(parseJson(Buffer.concat([...pieces, chunk.subarray(start, end)]), limits));
        [pieces, size, start] = [[], 0, end + 1];
      }
      pieces.push(chunk.subarray(start));
      size += chunk.length - start;
      if (size > maxBytes) return;
    }
  } catch {
    return;
  }
}
