import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';

/** The most that Linux lets a pipe hold. */
const PIPE_BYTES = 2 ** 20;

const HOLD_PIPES = 'exec 3< <(:) 4< <(:) 5< <(:); echo; read';

export interface Pipe {
  read: number;
  write: number;
}

/**
 * Pipes for a command's input and its two outputs. Node can give a child only sockets, on which /dev/stdin and
 * /dev/stderr cannot be opened. So a shell makes the pipes, and their ends are opened through /proc.
 */
export async function openPipes(bash: string): Promise<[Pipe, Pipe, Pipe]> {
  const shell = spawn(bash, ['--norc', '-c', HOLD_PIPES], { env: {} });
  await once(shell, 'spawn');
  await once(shell.stdout, 'readable');
  function open(fd: number): Pipe {
    const path = `/proc/${shell.pid}/fd/${fd}`;
    return { read: openSync(path, constants.O_RDONLY), write: openSync(path, constants.O_WRONLY) };
  }
  try {
    return [open(3), open(4), open(5)];
  } finally {
    shell.stdout.resume();
    shell.kill('SIGKILL');
  }
}

/**
 * Passes a pipe's output on, until the function that this returns is called. That sends what is still in the pipe,
 * and ends the channel. Later output is read and dropped, so a child that holds the pipe neither blocks nor dies.
 */
export function relayOutput(fd: number, channel: Writable): () => void {
  const output = new Socket({ fd, writable: false }).on('error', () => {});
  output.pipe(channel, { end: false });
  channel.once('close', () => output.unpipe().resume());
  return () => {
    output.unpipe();
    const buffered: Buffer[] = [];
    while (output.readableLength > 0) buffered.push(output.read());
    if (channel.writable)
      channel.end(Buffer.concat([...buffered, ...(output.destroyed ? [] : waitingIn(fd))]));
    output.resume();
  };
}

function waitingIn(fd: number): Buffer[] {
  const bytes = Buffer.allocUnsafe(PIPE_BYTES);
  try {
    return [bytes.subarray(0, readSync(fd, bytes))];
  } catch {
    // The pipe is empty.
    return [];
  }
}
