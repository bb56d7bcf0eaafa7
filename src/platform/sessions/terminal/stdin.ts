import type { Writable } from 'node:stream';
import { SECOND } from '../../../base/clock.ts';
import type { Finder, Scrubber, Scrubbing } from '../../../credentials/scrubber/scrubber.ts';
import { noticeOf } from '../input.ts';

/** After this long with no more input, its last word is passed on: the sender may be waiting for an answer. */
const IDLE_MS = SECOND;
/** At a terminal, a shorter chunk was typed and must show at once. A longer one is a paste, which may go on. */
const PASTE_BYTES = 1024;

/** Carries what a client sends to a process, without the workspace's known values. */
export class ProcessStdin implements Disposable {
  readonly #stdin: Writable;
  readonly #isTerminal: boolean;
  readonly #showNotice: (notice: string) => void;
  readonly #scrubbing: Scrubbing;
  readonly #finders: Record<'granted' | 'known', Finder>;
  #idle: NodeJS.Timeout | undefined;

  constructor(
    stdin: Writable,
    isTerminal: boolean,
    { granted, known }: Record<'granted' | 'known', Scrubber>,
    showNotice: (notice: string) => void,
  ) {
    this.#stdin = stdin;
    this.#isTerminal = isTerminal;
    this.#showNotice = showNotice;
    this.#scrubbing = granted.and(known).begin();
    this.#finders = { known: known.finder(), granted: granted.finder() };
  }

  /** Settles once the process has taken it. A command may end without reading all of its input, which is no error. */
  async write(chunk: Buffer): Promise<void> {
    clearTimeout(this.#idle);
    const { known, granted } = this.#finders;
    const reported = known.names.size;
    for (const finder of [known, granted]) finder.write(chunk);
    if (known.names.size > reported)
      this.#showNotice(noticeOf('The input', [...known.names].slice(reported), [...granted.names]));
    const clean = this.#scrubbing.write(chunk);
    const isTyped = this.#isTerminal && chunk.length < PASTE_BYTES;
    await this.#send(isTyped ? Buffer.concat([clean, this.#scrubbing.end()]) : clean);
    if (isTyped) return;
    this.#idle = setTimeout(() => void this.#send(this.#scrubbing.end()), IDLE_MS).unref();
  }

  end(): void {
    clearTimeout(this.#idle);
    this.#stdin.end(this.#scrubbing.end());
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#idle);
  }

  async #send(bytes: Buffer): Promise<void> {
    if (bytes.length > 0) await new Promise((written) => this.#stdin.write(bytes, written));
  }
}
