import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { bridge, openChannel, openControl } from './channels.ts';
import { signalAll, startCommand } from './command.ts';
import { reachable, startCanary } from './probe.ts';
import { type ControlMessage, type Greeting, TICKET_FILE, type Ticket } from './protocol.ts';

// The program of every pod. It connects to the server that made the pod and does as it is told. It runs as the
// command's user, so nothing depends on it once the command has started.

const TIME_TO_END_MS = 2000;
const KILLED = 137;

// So that an agent's `pkill node` misses it.
process.title = 'tollgate-runner';

const ticket: Ticket = JSON.parse(readFileSync(new URL(TICKET_FILE, import.meta.url), 'utf8'));
const canary = await startCanary();
const control = await openControl(ticket);
let hasStarted = false;
/** Where the command's shell is. In an environment's image, our own programs are there too. */
let tools = '/bin';

// A sandbox ends with its server.
control.once('end', stop).once('close', stop);
reply({
  canaryPort: canary.port,
  missingFolders: ticket.folders.filter(
    (path) => !path.startsWith('/') || !statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  ),
} satisfies Greeting);
let turn = Promise.resolve();
createInterface({ input: control })
  .on('line', (line) => {
    turn = turn.then(() => handle(JSON.parse(line)));
  })
  .on('error', stop);

async function handle(order: ControlMessage): Promise<void> {
  switch (order.type) {
    case 'probe':
      return reply(await reachable(order.addresses));
    case 'start':
      hasStarted = true;
      tools = dirname(order.argv[0]);
      canary.server.close();
      return startCommand(ticket, order);
    case 'dial':
      return void dial(order.id, order.port);
    case 'resize': {
      const size = ['rows', String(order.rows), 'columns', String(order.columns)];
      spawn(`${tools}/stty`, ['-F', '/dev/pts/0', ...size], { stdio: 'ignore' }).on('error', () => {});
      return;
    }
    case 'stop':
      return stop();
    case 'kill':
      signalAll('SIGKILL');
      return stop();
  }
}

function reply(message: unknown): void {
  control.write(`${JSON.stringify(message)}\n`);
}

async function dial(id: number, port: number): Promise<void> {
  for (const host of ['127.0.0.1', '::1']) {
    const inside = connect({ host, port, noDelay: true, allowHalfOpen: true });
    if (await once(inside, 'connect').catch(() => false)) return bridge(inside, ticket, `dialled-${id}`);
  }
  const refusal = await openChannel(ticket, `refused-${id}`).catch(() => undefined);
  refusal?.resume().end();
}

/** When the runner exits, so does the pod's first process, and the kernel kills the rest. */
function stop(): void {
  if (!hasStarted) process.exit(KILLED);
  signalAll('SIGTERM');
  setTimeout(() => process.exit(KILLED), TIME_TO_END_MS);
}
