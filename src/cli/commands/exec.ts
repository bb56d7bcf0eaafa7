import { addAbortSignal, type Readable, type Writable } from 'node:stream';
import { ApiError, type ProcessExit, type ProcessRequest, type Tollgate } from '../../client/index.ts';
import { CliError, EXIT } from '../exit.ts';
import { interruptibly } from '../interrupts.ts';
import { localTerminal, relayInput, relayKeyboard } from '../keyboard.ts';
import {
  discard,
  harnessOf,
  type SessionOptions,
  sessionFrom,
  warnOfCompute,
  withSource,
} from '../new-session.ts';
import { prepareSession } from '../prepare-session.ts';
import { note } from '../terminal.ts';
import { confirmEnding } from '../work/confirm-ending.ts';
import { offerHarness } from './harness.ts';

/** As a shell reports a command that SIGPIPE ended. */
const BROKEN_PIPE = 141;

interface ExecOptions extends SessionOptions {
  timeout?: number;
  rm?: boolean;
  yes?: boolean;
}

export function exec(command: string[], options: ExecOptions): Promise<void> {
  return inSandbox({ command, timeout_seconds: options.timeout }, options);
}

export function shell(command: string[], options: ExecOptions): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new CliError('A shell needs a terminal. In a script or a pipe, use: tollgate exec -- COMMAND');
  }
  const request = { command: command.length > 0 ? command : undefined, timeout_seconds: options.timeout };
  return inSandbox({ ...request, terminal: localTerminal() }, options);
}

async function inSandbox(request: ProcessRequest, options: ExecOptions): Promise<void> {
  process.exitCode = await withSource(options, async (client, source, isOwnServer) => {
    if (source.object === 'session' && options.rm && !options.yes) await confirmEnding(client, source);
    if (isOwnServer) await warnOfCompute(client, source);
    if (request.terminal || options.yes) await offerHarness(client, harnessOf(source), options.yes === true);

    return interruptibly(async (signal) => {
      const session = await sessionFrom(client, source, options, signal);
      const isNew = source.object === 'environment';
      // A new session has nothing worth keeping until it is prepared.
      let isKept = !options.rm && !isNew;
      try {
        await prepareSession(client, session, signal);
        isKept = !options.rm;
        const { exit_code, error } = await attach(client, session.id, request, signal);
        if (error && error.code !== 'out_of_memory') throw new CliError(error.message, EXIT.stopped);
        if (error) note(error.message);
        return exit_code;
      } catch (error) {
        // Refused, so nothing ran in it.
        if (error instanceof ApiError && isNew) isKept = false;
        throw error;
      } finally {
        if (!isKept) await discard(client, session);
        else if (isNew) note(`Its files are kept. Go on with: --session ${session.id}`);
      }
    });
  });
}

async function attach(
  client: Tollgate,
  id: string,
  request: ProcessRequest,
  signal: AbortSignal,
): Promise<ProcessExit> {
  const hungUp = new AbortController();
  let isPipeBroken = false;
  const remote = await client.sessions.spawn(id, request, {
    signal: AbortSignal.any([signal, hungUp.signal]),
  });
  using _input = request.terminal ? relayKeyboard(remote, () => hungUp.abort()) : relayInput(remote);

  async function show(output: Readable, own: Writable): Promise<void> {
    for await (const chunk of addAbortSignal(signal, output)) {
      if (!(await new Promise((written) => own.write(chunk, written)))) continue;
      isPipeBroken = true;
      hungUp.abort();
    }
  }
  try {
    const shown = [show(remote.stdout, process.stdout), show(remote.stderr, process.stderr)];
    return (await Promise.all([remote.exited, ...shown]))[0];
  } catch (error) {
    if (isPipeBroken) return { exit_code: BROKEN_PIPE, error: null };
    if (hungUp.signal.aborted) throw new CliError('Hung up.', EXIT.cancelled);
    throw error instanceof ApiError ? new CliError(error.message, EXIT.stopped) : error;
  }
}
