import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { bridge, openChannel } from './channels.ts';
import type { Start, Ticket } from './protocol.ts';

const COUNT_EVERY_MS = 1000;

/** Starts the command. The runner exits with its code, once the server has read all of its output. */
export async function startCommand(
  ticket: Ticket,
  { argv: [program, ...args], env, processes, proxyPort }: Start,
): Promise<void> {
  if (proxyPort !== undefined) {
    const proxy = createServer({ noDelay: true, allowHalfOpen: true }, (connection) =>
      bridge(connection, ticket, 'egress'),
    );
    await once(proxy.listen(proxyPort, '127.0.0.1'), 'listening');
  }

  const [stdin, stdout, stderr] = await Promise.all([
    openChannel(ticket, 'stdin'),
    openChannel(ticket, 'stdout'),
    openChannel(ticket, 'stderr'),
  ]);
  const child = spawn(program, args, { env, cwd: '/', detached: true });
  stdin.pipe(child.stdin).on('error', () => stdin.destroy());
  const delivered = [deliver(child.stdout, stdout), deliver(child.stderr, stderr)];

  // Kubernetes has no limit on processes for one pod. This stops an accident; only podPidsLimit stops an attack.
  const counter = setInterval(() => {
    if (countThreads() <= processes) return;
    stderr.write(`The sandbox was ended for forking past its limit of ${processes} processes.\n`);
    signalAll('SIGKILL');
  }, COUNT_EVERY_MS);

  child.once('exit', async (code, signal) => {
    clearInterval(counter);
    signalAll('SIGKILL');
    await Promise.all(delivered);
    process.exit(code ?? 128 + constants.signals[signal as NodeJS.Signals]);
  });
}

/** Reaches every process of the pod but the first and this one. */
export function signalAll(signal: NodeJS.Signals): void {
  try {
    process.kill(-1, signal);
  } catch {
    // There was none.
  }
}

/** The server closes a channel once it has read it all. Until then the pod must stay, or its network would go. */
async function deliver(output: Readable, channel: Socket): Promise<void> {
  output.pipe(channel).resume();
  if (!channel.destroyed) await new Promise((resolve) => channel.once('close', resolve));
  output.destroy();
}

function countThreads(): number {
  let threads = 0;
  for (const pid of readdirSync('/proc')) {
    if (!/^\d+$/.test(pid) || Number(pid) === process.pid) continue;
    try {
      threads += readdirSync(`/proc/${pid}/task`).length;
    } catch {
      // It has just ended.
    }
  }
  return threads;
}
