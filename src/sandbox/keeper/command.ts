import { type Duplex, PassThrough, type Readable } from 'node:stream';
import { randomHex } from '../../base/ids.ts';
import { readHead } from '../capture.ts';
import { commandOf } from '../command.ts';
import type { SandboxProcess, SandboxSpec } from '../driver.ts';
import type { ChannelPath, Order } from './inside/protocol.ts';
import { TIME_TO_ANSWER_MS } from './link.ts';

const EXIT_CODE_BYTES = 3;

export interface KeeperCommand
  extends Pick<SandboxProcess, 'stdin' | 'stdout' | 'stderr' | 'resize' | 'stop' | 'dismiss'> {
  /** Undefined if the keeper was lost first, or some output was. Both outputs must be read. What the command left in the background may still run. */
  exitCode: Promise<number | undefined>;
}

/** Has a keeper start the command of `spec`, with its variables. `open` gives channels to that keeper. */
export async function startCommand(
  open: (path: ChannelPath) => Promise<Duplex>,
  spec: SandboxSpec,
): Promise<KeeperCommand> {
  const id = randomHex(16);
  const opening = [open(`/control/${id}`), open(`/stdio/${id}`), open(`/stderr/${id}`)] as const;
  function hangUp(): void {
    for (const channel of opening) channel.then((opened) => opened.destroy()).catch(() => {});
  }
  const [control, stdio, stderr] = await Promise.all(opening).catch((error) => {
    hangUp();
    throw error;
  });
  const send = (order: Order): void => void (control.writable && control.write(`${JSON.stringify(order)}\n`));
  send({ type: 'start', command: commandOf(spec), cwd: spec.cwd, env: spec.env });

  const stdin = new PassThrough();
  stdin.pipe(stdio);
  // A command may end without reading all of its input.
  stdio.once('close', () => stdin.unpipe().resume());
  let hasLostOutput = false;
  const outputsClosed: Promise<unknown>[] = [];
  /** However the channel ends, its reader sees an end and not an error. The exit code says whether all was well. */
  function outputOf(channel: Duplex): Readable {
    const output = new PassThrough().once('close', () => channel.destroy());
    const over = new Promise((resolve) => channel.once('end', resolve).once('close', resolve));
    const closed = over.then(() => {
      hasLostOutput ||= !channel.readableEnded && !output.destroyed;
      output.end();
      if (hasLostOutput) hangUp();
    });
    outputsClosed.push(closed);
    return channel.pipe(output);
  }
  return {
    stdin,
    stdout: outputOf(stdio),
    stderr: outputOf(stderr),
    exitCode: Promise.all([readHead(control, EXIT_CODE_BYTES), ...outputsClosed]).then(
      ([{ text }]) => (/^\d+$/.test(text) && !hasLostOutput ? Number(text) : undefined),
      () => undefined,
    ),
    resize: (size) => spec.terminal && send({ type: 'resize', ...size }),
    dismiss: () => send({ type: 'dismiss' }),
    stop() {
      send({ type: 'stop' });
      setTimeout(hangUp, TIME_TO_ANSWER_MS / 2).unref();
    },
  };
}
