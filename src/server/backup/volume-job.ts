import { addAbortListener } from 'node:events';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { messageOf } from '../../base/errors.ts';
import { readHead } from '../../sandbox/capture.ts';
import type { SandboxDriver } from '../../sandbox/driver.ts';

const BUFFER = { highWaterMark: 2 ** 20 };
const COMPLAINT_BYTES = 1000;

export interface Job {
  input: Writable;
  output: Readable;
  /** It never rejects, and neither stream fails with it. `problem` may be only a warning. */
  outcome: Promise<{ isOk: boolean; problem: string }>;
  stop(): Promise<unknown>;
}

/** Runs a script in a sandbox that has only this volume, at /volume. Its streams can be used before that has started. */
export function startJob(sandboxes: SandboxDriver, id: string, script: string): Job {
  const [input, output] = [new PassThrough(BUFFER), new PassThrough(BUFFER)];
  const stopping = new AbortController();

  async function run(): Job['outcome'] {
    const sandbox = await sandboxes.spawn({
      command: ['/bin/sh', '-c', script],
      cwd: '/',
      env: { PATH: '/usr/bin:/bin', LC_ALL: 'C' },
      volumes: { '/volume': id },
      limits: { memoryBytes: 2 ** 30, processes: 64 },
    });
    input.pipe(sandbox.stdin).on('error', () => {});
    sandbox.stdout.pipe(output, { end: false });
    addAbortListener(stopping.signal, () => {
      sandbox.stop();
      sandbox.stdout.unpipe().resume();
    });
    const [exitCode, { text }] = await Promise.all([
      sandbox.exited,
      readHead(sandbox.stderr, COMPLAINT_BYTES),
      finished(sandbox.stdout, { writable: false }),
    ]);
    return { isOk: exitCode === 0 && !stopping.signal.aborted, problem: text.trim() };
  }

  const outcome = run()
    .catch((error) => ({ isOk: false, problem: messageOf(error) }))
    .finally(() => {
      input.unpipe().resume();
      output.end();
    });
  return {
    input,
    output,
    outcome,
    stop() {
      stopping.abort();
      return outcome;
    },
  };
}
