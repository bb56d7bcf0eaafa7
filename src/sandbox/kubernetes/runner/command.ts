import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, statfsSync, statSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { bridge, openChannel } from './channels.ts';
import { Entrance, LOOPBACK } from './entrance.ts';
import type { Start, Ticket } from './protocol.ts';

const COUNT_EVERY_MS = 1000;
/** The type of file system whose files are memory, and count as that. */
const TMPFS = 0x01021994;

/** Starts the command. The runner exits with its code, once the server has read all of its output. */
export async function startCommand(
  ticket: Ticket,
  { argv: [program, ...args], env, processes, fileBytes = Infinity, egress }: Start,
): Promise<void> {
  if (egress) await openEntrance(ticket, egress);

  const [stdin, stdout, stderr] = await Promise.all([
    openChannel(ticket, 'stdin'),
    openChannel(ticket, 'stdout'),
    openChannel(ticket, 'stderr'),
  ]);
  const child = spawn(program, args, { env, cwd: '/', detached: true });
  stdin.pipe(child.stdin).on('error', () => stdin.destroy());
  const delivered = [deliver(child.stdout, stdout), deliver(child.stderr, stderr)];

  function end(offence: string): void {
    stderr.write(`The sandbox was ended for ${offence}.\n`);
    signalAll('SIGKILL');
  }
  // Kubernetes has no limit on processes for one pod. This stops an accident; only podPidsLimit stops an attack.
  const counter = setInterval(() => {
    if (ofEachProcess('task').length > processes) end(`forking past its limit of ${processes} processes`);
    else if (deletedBytes() > fileBytes) end('holding deleted files open that pass its disk limit');
  }, COUNT_EVERY_MS);

  child.once('exit', async (code, signal) => {
    clearInterval(counter);
    signalAll('SIGKILL');
    await Promise.all(delivered);
    process.exit(code ?? 128 + constants.signals[signal as NodeJS.Signals]);
  });
}

async function openEntrance(ticket: Ticket, egress: NonNullable<Start['egress']>): Promise<void> {
  async function listen(address: string, port: number): Promise<Server> {
    const server = createServer({ noDelay: true, allowHalfOpen: true });
    await once(server.listen(port, address), 'listening');
    return server;
  }
  const entrance = new Entrance({
    ...egress,
    onEgress: (connection) => bridge(connection, ticket, 'egress'),
  });
  entrance.serve(await listen(LOOPBACK, egress.proxyPort));
  const names = createSocket('udp4');
  entrance.answerNames(names, (address, port) => listen(address, port).catch(() => undefined));
  // A runtime may ignore the sysctl that opens low ports. The proxy variables work even so.
  await once(names.bind(egress.dnsPort, LOOPBACK), 'listening').catch(() => {});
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

/** The paths in this folder of /proc/PID, for each process but the runner. */
function ofEachProcess(folder: 'task' | 'fd'): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid) || Number(pid) === process.pid) return [];
    try {
      return readdirSync(`/proc/${pid}/${folder}`).map((name) => `/proc/${pid}/${folder}/${name}`);
    } catch {
      // It has just ended.
      return [];
    }
  });
}

/** The size of deleted files that are still open. The server cannot see those when it measures the volumes. */
function deletedBytes(): number {
  const files = new Map<string, number>();
  for (const path of ofEachProcess('fd')) {
    try {
      const { nlink, dev, ino, blocks } = statSync(path);
      if (nlink === 0 && statfsSync(path).type !== TMPFS) files.set(`${dev} ${ino}`, blocks * 512);
    } catch {
      // It has just been closed.
    }
  }
  return files.values().reduce((sum, bytes) => sum + bytes, 0);
}
