import { addAbortListener } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { TollgateError } from '../../base/errors.ts';
import { type Limits, readBounded } from '../../base/limits.ts';
import { readHead } from '../../sandbox/capture.ts';
import type { ReadParts, ResultParts } from '../results/results.ts';
import { MOUNT, type Owners, type WorkbenchHost } from './host.ts';
import { forgetOffloads, OFFLOAD_FOLDER, offloadStream, pendingOffloads } from './offloads.ts';
import { ensureWorkbench, quotaOf, volumesOf } from './store.ts';

export type WorkbenchFileParts = ResultParts & ReadParts;

const MAX_AT_ONCE = 32;
/** The rest wait, so that one cell's threads cannot take all of a server's. */
const MAX_AT_ONCE_PER_SESSION = 8;
/** The range of a Date. A cell can give a file any time. */
const MAX_TIME_MS = 8.64e15;
const TIME_LIMIT_MS = 10 * MINUTE;

type Owned = Owners & { id: string };

export interface FileFacts {
  path: string;
  size: number;
  modifiedAt: number;
}

/** A path under the mount. It may be written with "/" or "/mnt/files/" in front. */
export const mountPath = z
  .string()
  .max(1000)
  .transform((path) =>
    path
      .replace(/^\/mnt\/files\//, '')
      .split('/')
      .filter((name) => name !== '' && name !== '.'),
  )
  .refine((names) => !names.includes('..'), 'must not have ".." in it.')
  .transform((names) => names.join('/'))
  .refine((path) => !/\p{Cc}/u.test(path), 'must be one line of text.');

export const filePath = mountPath.refine((path) => path !== '', 'must name a file.');

const STDERR_BYTES = 300;
const NO_SUCH_FILE = 3;

const CHECK = `[ -f "$1" ] || exit ${NO_SUCH_FILE}`;
const STAGE = `staged=$(mktemp .upload-XXXXXX) || exit; trap 'rm -f "$staged"' EXIT; trap 'exit 1' TERM`;

/** Each gets the path as $1, with "./" in front. */
const SCRIPTS = {
  list: `[ ! -e "$1" ] || find "$1" -type f ! -name '.upload-*' -printf '%s %T@ %p\\0' || true`,
  check: CHECK,
  read: `${CHECK}; cat "$1"`,
  delete: `${CHECK}; rm "$1"`,
  write: `${STAGE}; cat >"$staged" && mkdir -p "\${1%/*}" && mv -fT "$staged" "$1"`,
  // Its input is, for each file, a line with the name and the size, and then the bytes.
  writeEach: `${STAGE}; mkdir -p "$1" || exit
    while read -r name size; do head -c "$size" >"$staged" && mv -fT "$staged" "$1/$name" || exit; done`,
};

interface FileJob {
  action: keyof typeof SCRIPTS;
  path: string;
  input?: AsyncIterable<Uint8Array>;
  read?(output: Readable, stopped: AbortSignal): Promise<void>;
}

/** A tool session's /mnt/files. A cell may have planted links there, so only a sandbox with nothing else opens it. */
export class WorkbenchFiles {
  readonly #parts: WorkbenchFileParts;
  readonly #host: WorkbenchHost;
  readonly #running = new Map<Promise<void>, { sessionId: string; stop: AbortController }>();
  #isClosed = false;

  constructor(parts: WorkbenchFileParts, host: WorkbenchHost) {
    this.#parts = parts;
    this.#host = host;
  }

  /** Every file at or under `prefix`, in order of path. */
  async list(session: Owned, prefix: string): Promise<FileFacts[]> {
    await this.putOffloadsInPlace(session);
    let listing = '';
    await this.#run(session, {
      action: 'list',
      path: prefix,
      read: async (output) => {
        listing = String(
          await readBounded(output, 'The list of files', this.#parts.limits, 'exec_output_bytes'),
        );
      },
    });
    const entries = listing.matchAll(/(\d+) ([-\d.]+) \.\/([^\0]*)\0/g);
    return Array.from(entries, ([, size, seconds, path = '']) => ({
      path,
      size: Number(size),
      modifiedAt: Math.min(Math.max(Number(seconds) * SECOND, -MAX_TIME_MS), MAX_TIME_MS),
    })).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Throws unless it is a file. */
  async check(session: Owned, path: string): Promise<void> {
    await this.putOffloadsInPlace(session);
    await this.#run(session, { action: 'check', path });
  }

  /** If the file cannot be read whole, the stream fails rather than ends. */
  async read(session: Owned, path: string): Promise<Readable> {
    await this.check(session, path);
    const content = new PassThrough();
    this.#run(session, {
      action: 'read',
      path,
      read: (output, signal) => pipeline(output, content, { end: false, signal }),
    }).then(
      () => content.end(),
      (error) => content.on('error', () => {}).destroy(error),
    );
    return content;
  }

  /** Replaces the file once all of `input` has come, and otherwise changes nothing. */
  async write(session: Owned, path: string, input: FileJob['input']): Promise<void> {
    await this.#run(session, { action: 'write', path, input });
  }

  async delete(session: Owned, path: string): Promise<void> {
    await this.putOffloadsInPlace(session);
    await this.#run(session, { action: 'delete', path });
  }

  /** A failure stops nothing else, since only a cell can repair the folder. They are tried again the next time. */
  async putOffloadsInPlace(session: Owned): Promise<void> {
    const ids = await pendingOffloads(this.#parts, session.id);
    if (ids.length === 0) return;
    try {
      const input = offloadStream(this.#parts, session.id, ids);
      await this.#run(session, { action: 'writeEach', path: OFFLOAD_FOLDER, input });
      await forgetOffloads(this.#parts, ids);
    } catch (err) {
      this.#parts.log.warn({ err, tool_session: session.id }, 'could not put saved results in a workbench');
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const { stop } of this.#running.values()) stop.abort();
    await Promise.allSettled(this.#running.keys());
  }

  #jobsOf({ id }: Owned): Promise<void>[] {
    return [...this.#running].filter(([, { sessionId }]) => sessionId === id).map(([job]) => job);
  }

  async #run(session: Owned, job: FileJob): Promise<void> {
    while (this.#jobsOf(session).length >= MAX_AT_ONCE_PER_SESSION) {
      await Promise.race(this.#jobsOf(session)).catch(() => {});
    }
    if (this.#isClosed) throw new TollgateError('sandbox_unavailable', 'The server is stopping. Try again.');
    if (this.#running.size >= MAX_AT_ONCE) {
      throw new TollgateError(
        'rate_limited',
        `This server is moving ${MAX_AT_ONCE} files already. Try again shortly.`,
      );
    }
    const stop = new AbortController();
    const running = ensureWorkbench(this.#parts, this.#host.sandboxes, session.id).then(() =>
      runFileJob(this.#parts.limits, this.#host, session, job, stop.signal),
    );
    const timer = setTimeout(() => stop.abort(), TIME_LIMIT_MS);
    this.#running.set(running, { sessionId: session.id, stop });
    try {
      await running;
    } finally {
      clearTimeout(timer);
      this.#running.delete(running);
    }
  }
}

/** Does one thing to a tool session's files, in a sandbox that has nothing else. */
function runFileJob(
  limits: Limits,
  host: WorkbenchHost,
  { id, workspaceId, ownerId }: Owned,
  { action, path, input, read }: FileJob,
  signal: AbortSignal,
): Promise<void> {
  const spec = {
    command: ['/bin/bash', '-c', SCRIPTS[action], 'files', `./${path}`],
    cwd: MOUNT,
    env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' },
    volumes: { [MOUNT]: volumesOf(id)[MOUNT] },
    disk: input && { ...quotaOf(limits, id), isUpload: true },
  };
  return host.withSandbox({ workspaceId, ownerId }, 'files', spec, async (process, stopped) => {
    addAbortListener(signal, process.stop);
    let inputError: unknown;
    // The input stays open on an error: closing it would say that the file is complete.
    pipeline(input ?? [], process.stdin, { end: false }).then(
      () => process.stdin.end(),
      (error) => {
        inputError = error;
        process.stop();
      },
    );
    const [{ text }, exitCode] = await Promise.all([
      readHead(process.stderr, STDERR_BYTES),
      process.exited,
      read ? read(process.stdout, AbortSignal.any([signal, stopped])) : process.stdout.resume(),
    ]);
    const outOfDisk = await process.outOfDisk;
    if (outOfDisk) throw outOfDisk;
    if (exitCode === 0) return;
    if (inputError instanceof TollgateError) throw inputError;
    if (exitCode === NO_SUCH_FILE) {
      throw new TollgateError('not_found', `This session has no file ${JSON.stringify(path)} in ${MOUNT}.`);
    }
    const cause = text.split('\n')[0] || 'it was cut off';
    throw new TollgateError('invalid_request', `Could not ${action} ${JSON.stringify(path)}: ${cause}.`);
  });
}
