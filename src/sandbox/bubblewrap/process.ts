import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { type Duplex, PassThrough, pipeline, type Readable, type Writable } from 'node:stream';
import { SECOND } from '../../base/clock.ts';
import { codeOf } from '../../base/errors.ts';
import type { StartedSandbox } from '../disk/watch.ts';
import { commandTooLong, portUnreachable } from '../errors.ts';
import type { CommandLine } from './command-line.ts';
import { CONTROL_FD, OPTIONS_FD, SECCOMP_FD } from './entry-script.ts';
import { type Egress, SandboxNetwork } from './network.ts';
import { suspend, threadsUnder } from './process-tree.ts';

const TIME_TO_END_MS = 2 * SECOND;

export async function startBubblewrap(
  { argv: [program, ...args], options, filter }: CommandLine,
  egress: Egress | undefined,
): Promise<Omit<StartedSandbox, 'ranOutOfMemory'> & { pid: number; network: SandboxNetwork | undefined }> {
  try {
    // The sandbox can read bubblewrap's own environment in /proc, so it gets none.
    // Detached, it also misses a Ctrl-C that is meant for the server.
    const child = spawn(program, args, {
      env: {},
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe', 'pipe', 'pipe', egress ? 'ipc' : 'ignore'],
    }) as ChildProcessWithoutNullStreams;
    await once(child, 'spawn');

    // A process may end without reading its input. Ignore the broken pipe: the exit code says whether it failed.
    for (const stream of child.stdio) stream?.on('error', () => {});
    (child.stdio[OPTIONS_FD] as Writable).end(options);
    (child.stdio.at(SECCOMP_FD) as Duplex).resume().end(filter);

    const control = (child.stdio[CONTROL_FD] as Duplex).resume();
    const network = egress && new SandboxNetwork(child, egress);
    let killer: NodeJS.Timeout | undefined;
    let isGone = false;
    return {
      pid: child.pid as number,
      network,
      stdin: child.stdin,
      stdout: buffered(child.stdout),
      stderr: buffered(child.stderr),
      exited: once(child, 'close').then(([code, signal]) => {
        isGone = true;
        clearTimeout(killer);
        return code ?? 128 + constants.signals[signal as NodeJS.Signals];
      }),
      dial: (port) =>
        network?.dial(port) ?? Promise.reject(portUnreachable(port, 'the sandbox has no network')),
      resize: ({ columns, rows }) => void control.write(`${rows} ${columns}\n`),
      pids: () => (isGone ? [] : [...new Set(threadsUnder(child.pid as number).map(({ pid }) => pid))]),
      suspend: () => (isGone ? undefined : suspend(child.pid as number)),
      kill: () => void child.kill('SIGKILL'),
      stop() {
        if (isGone) return;
        control.destroy();
        killer ??= setTimeout(() => child.kill('SIGKILL'), TIME_TO_END_MS);
      },
    };
  } catch (error) {
    if (codeOf(error) !== 'E2BIG') throw error;
    throw commandTooLong();
  }
}

/** When a child exits, Node discards any output that has no reader yet. This is a reader from the start. */
function buffered(output: Readable): Readable {
  return pipeline(output, new PassThrough(), () => {});
}
