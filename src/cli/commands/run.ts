import { text } from 'node:stream/consumers';
import type { Run, Session } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { followRun, printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import {
  discard,
  harnessOf,
  readStart,
  type SessionOptions,
  sessionFrom,
  warnOfCompute,
} from '../new-session.ts';
import { print } from '../terminal.ts';
import { formatUsage } from '../transcript.ts';
import { ensureHarness } from './harness.ts';

interface RunOptions extends SessionOptions {
  yes?: boolean;
  json?: boolean;
}

export async function run(argument: string | undefined, options: RunOptions): Promise<void> {
  const prompt = await readPrompt(argument);
  const findStart = await readStart(options);

  process.exitCode = await withClient(options, async (client, isOwnServer) => {
    const start = await findStart(client);
    if (isOwnServer) await warnOfCompute(client, start);
    await ensureHarness(client, harnessOf(start), options.yes === true);

    return interruptibly(async (signal) => {
      const isNew = start.object === 'environment';
      const session = await sessionFrom(client, start, options, signal);
      const started = await client.runs.create(session.id, { prompt }).catch(async (error) => {
        if (isNew) await discard(client, session);
        throw error;
      });
      const status = await followRun(client, session, started.id, signal, (event) =>
        printEvent(event, options.json),
      );
      // The server may be shutting down, which is no reason to keep the way back from the user.
      const after = await client.sessions.get(session.id).catch(() => undefined);
      if (!options.json) print(`${after ? `\n${formatUsage(after)}\n` : ''}\n${nextSteps(after ?? session)}`);
      else if (after) print(JSON.stringify(after));
      return exitCodeOf(status, signal);
    });
  });
}

async function readPrompt(argument: string | undefined): Promise<string> {
  const prompt = argument ?? (process.stdin.isTTY ? '' : await text(process.stdin));
  if (prompt.includes('\0')) {
    throw new CliError('The prompt is not UTF-8 text. Save it again with UTF-8 as its encoding.');
  }
  if (prompt.trim()) return prompt;
  throw new CliError('There is no prompt. Give one in quotes, as in: tollgate run "Summarise this folder"');
}

function exitCodeOf(status: Run['status'] | 'unknown', signal: AbortSignal): number {
  if (status === 'completed') return EXIT.ok;
  if (status === 'failed') return EXIT.failed;
  return signal.aborted ? EXIT.cancelled : EXIT.stopped;
}

function nextSteps({ id, status, failure_code }: Session): string {
  if (status === 'ended' || status === 'failed') return `Transcript  tollgate sessions events ${id}`;
  return [
    `Continue    tollgate run --session ${id}${failure_code === 'tool_call_cap' ? ' --cap HIGHER' : ''} "..."`,
    `Files       tollgate sessions files ${id}`,
    `End         tollgate sessions end ${id}`,
  ].join('\n');
}
