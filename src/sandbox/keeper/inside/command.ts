import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { openPipes, relayOutput } from './pipes.ts';
import { endAll, killSession, terminalOf, trackCommand } from './processes.ts';
import type { CommandChannel, Order, Start } from './protocol.ts';

export type CommandChannels = Record<CommandChannel, Duplex>;

/** The folder of the shells and stty, which an image need not have itself. */
const TOOLS = process.argv[2];

/** As a shell reports a command that could not be run. */
const CANNOT_RUN = 126;

// As in a sandbox of its own, a locked folder is unlocked, and a write past the disk limit fails without a signal.
const ENTER = `[ -x "$1" ] || chmod u+rwx "$1"; cd "$1" || exit; shift; trap '' XFSZ; exec "$@"`;

interface Running {
  resize(columns: number, rows: number): void;
  stop(): void;
  dismiss(): void;
}

/** Does as the control channel says, and answers there with the exit code. */
export function serveCommand(channels: CommandChannels): void {
  let running: Promise<Running | undefined> | undefined;
  const stop = (): void => void running?.then((command) => command?.stop());
  channels.control.once('close', stop);
  createInterface({ input: channels.control })
    .on('error', stop)
    .on('line', (line) => {
      const order: Order = JSON.parse(line);
      if (order.type === 'start') running = start(order, channels).catch((error) => refuse(error, channels));
      else if (order.type === 'stop') stop();
      else if (order.type === 'resize')
        void running?.then((command) => command?.resize(order.columns, order.rows));
      else void running?.then((command) => command?.dismiss());
    });
}

async function start(
  { command, cwd, env }: Start,
  { control, stdio, stderr }: CommandChannels,
): Promise<Running> {
  const [input, output, errors] = await openPipes(`${TOOLS}/bash`);
  const stdin = new Socket({ fd: input.write, readable: false }).on('error', () => stdio.resume());
  const endOutputs = [relayOutput(output.read, stdio), relayOutput(errors.read, stderr)];
  const childEnds = [input.read, output.write, errors.write];
  let child: ChildProcess;
  try {
    const options = { env: { ...process.env, ...env }, cwd: '/', stdio: childEnds, detached: true };
    child = spawn(`${TOOLS}/sh`, ['-c', ENTER, 'sandbox', cwd, ...command], options);
    await once(child, 'spawn');
  } catch (error) {
    stdin.destroy();
    throw error;
  } finally {
    for (const fd of childEnds) closeSync(fd);
  }
  stdio.pipe(stdin);

  const processes = trackCommand(child.pid as number);
  let stopping: Promise<void> | undefined;
  child.once('exit', async (code, signal) => {
    // What a command leaves running stays, unless the command was stopped.
    stopping ??= Promise.resolve();
    await stopping;
    stdio.unpipe().resume();
    stdin.destroy();
    for (const end of endOutputs) end();
    control.end(String(code ?? 128 + constants.signals[signal as NodeJS.Signals]));
  });
  return {
    stop() {
      stopping ??= endAll(processes);
    },
    dismiss() {
      if (!stopping) killSession(child.pid as number);
    },
    resize(columns, rows) {
      const terminal = terminalOf(processes());
      if (!terminal) return;
      const size = ['rows', String(rows), 'columns', String(columns)];
      spawn(`${TOOLS}/stty`, ['-F', terminal, ...size], { stdio: 'ignore' }).on('error', () => {});
    },
  };
}

/** As when the sandbox is at its limit of processes. */
function refuse(error: Error, { control, stdio, stderr }: CommandChannels): undefined {
  stdio.resume().end();
  stderr.end(`tollgate: The command could not be started (${error.message}).\n`);
  control.end(String(CANNOT_RUN));
}
