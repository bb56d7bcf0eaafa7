import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { MINUTE } from '../../../base/clock.ts';
import { codeOf, TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { readHead } from '../../../sandbox/capture.ts';
import { type DiskQuota, type SandboxSpec, WORKSPACE_DIR } from '../../../sandbox/driver.ts';
import { holdLease } from '../leases.ts';
import { volumesOf } from '../sandbox.ts';
import { requireLive } from '../status.ts';
import { type SuperviseParts, supervise } from '../supervise.ts';
import { BASELINE_DIR, PRELUDE } from './scripts/prelude.ts';

export type TaskParts = SuperviseParts & Parts<'limits' | 'sessions'>;

const STDERR_BYTES = 500;

/** A script to run on a session's files. */
export interface Task {
  script: string;
  args?: (string | number)[];
  input?: string | Buffer | AsyncIterable<Uint8Array>;
  /** Besides the working folder and the baseline. */
  volumes?: Record<string, string>;
  /** For a script that lets git obey the agent's settings, which can name programs to run. */
  lacksBaseline?: boolean;
  disk?: DiskQuota;
  /** In place of the usual sandbox, which has no way out. */
  sandbox?: Omit<SandboxSpec, 'command'>;
  /** Stops the script, as when the caller hangs up. */
  signal?: AbortSignal | undefined;
  /** The error for an exit code that the caller expects. `firstError` is the first line of standard error. */
  explain?(exitCode: number, firstError: string): TollgateError | undefined;
}

/**
 * Runs a task and gives what `read` makes of its output. The folder may hold links and git settings that the agent
 * planted, so the script runs in a sandbox that has nothing else.
 */
export async function runTask<Result>(
  parts: TaskParts,
  sessionId: string,
  { script, args = [], input = '', volumes, lacksBaseline, disk, sandbox, signal, explain }: Task,
  read: (output: Readable, stopped: AbortSignal) => Promise<Result>,
): Promise<Result> {
  await using lease = await holdLease(parts, sessionId, 'files', ({ session }) => requireLive(session));
  const { workspace, baseline } = volumesOf(sessionId);
  // Most sessions never need this volume, so it is made on first use.
  await parts.sandboxes.createVolume(baseline);
  const spec = {
    command: ['/bin/bash', '-c', PRELUDE + script, 'files', ...args.map(String)],
    cwd: WORKSPACE_DIR,
    env: { PATH: '/usr/bin:/bin', LC_ALL: 'C', HOME: '/tmp' },
    volumes: { [WORKSPACE_DIR]: workspace, ...(!lacksBaseline && { [BASELINE_DIR]: baseline }), ...volumes },
    disk,
    ...sandbox,
  };
  const timeoutMs = parts.limits.run_minutes * MINUTE;
  const { result } = await supervise(parts, lease, spec, timeoutMs, async (process, stopped) => {
    signal?.throwIfAborted();
    signal?.addEventListener('abort', process.stop, { signal: stopped });
    const stderr = readHead(process.stderr, STDERR_BYTES).catch(() => ({ text: '' }));
    let inputError: unknown;
    // The input stays open on an error: closing it would tell the script that it has all of it.
    const chunks = typeof input === 'string' || Buffer.isBuffer(input) ? [input] : input;
    pipeline(chunks, process.stdin, { end: false }).then(
      () => process.stdin.end(),
      (error) => {
        inputError = error;
        if (codeOf(error) !== 'EPIPE') process.stop();
      },
    );

    const [output] = await Promise.allSettled([read(process.stdout, stopped)]);
    if (output.status === 'rejected' && !process.stdout.readableEnded) throw output.reason;
    const exitCode = await process.exited;
    const outOfDisk = await process.outOfDisk;
    if (outOfDisk) throw outOfDisk;
    if (exitCode === 0 && output.status === 'fulfilled') return output.value;
    if (exitCode === 0 && output.status === 'rejected') throw output.reason;
    if (inputError instanceof TollgateError) throw inputError;
    throw failure(exitCode, (await stderr).text, explain);
  });
  return result;
}

export function failure(exitCode: number, errors: string, explain: Task['explain']): TollgateError {
  if (/No space left on device|Disk quota exceeded/.test(errors)) {
    return new TollgateError(
      'disk_full',
      "The server's disk is full. End a session, or free some space on it.",
    );
  }
  const [firstError = ''] = errors.split('\n');
  return (
    explain?.(exitCode, firstError) ??
    new TollgateError(
      'files_unreadable',
      `The session's files could not be read (${firstError || 'the work was stopped'}). Try again.`,
    )
  );
}

/** A task's output, once it has begun. If the task fails after that, the stream fails rather than ends. */
export function streamTask(parts: TaskParts, sessionId: string, task: Task): Promise<Readable> {
  const stream = new PassThrough();
  task.signal?.addEventListener('abort', () => stream.destroy());
  return new Promise((resolve, reject) => {
    runTask(parts, sessionId, task, async (output, stopped) => {
      output.once('data', () => resolve(stream));
      await pipeline(output, stream, { end: false, signal: stopped });
    }).then(
      () => resolve(stream.end()),
      (error) => {
        reject(error);
        stream.on('error', () => {}).destroy(error);
      },
    );
  });
}
