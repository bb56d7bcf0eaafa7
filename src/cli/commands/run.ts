import { resolve } from 'node:path';
import type { Run, Session, Tollgate } from '../../client/index.ts';
import { CliError, EXIT } from '../exit.ts';
import { followRun, printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import {
  discard,
  harnessOf,
  type SessionOptions,
  sessionFrom,
  warnOfCompute,
  withSource,
} from '../new-session.ts';
import { readPiped } from '../prompts.ts';
import { note, print, shellQuoted } from '../terminal.ts';
import { formatUsage } from '../transcript.ts';
import { LISTED_FILES, printChanges } from '../work/report.ts';
import { applyWork } from './apply.ts';
import { ensureHarness } from './harness.ts';

interface RunOptions extends SessionOptions {
  yes?: boolean;
  json?: boolean;
  apply?: boolean;
}

export async function run(argument: string | undefined, options: RunOptions): Promise<void> {
  const prompt = await readPrompt(argument);
  process.exitCode = await withSource(options, async (client, source, isOwnServer) => {
    if (isOwnServer) await warnOfCompute(client, source);
    await ensureHarness(client, harnessOf(source), options.yes === true);

    return interruptibly(async (signal) => {
      const isNew = source.object === 'environment';
      const session = await sessionFrom(client, source, options, signal);
      const started = await client.runs.create(session.id, { prompt }).catch(async (error) => {
        if (isNew) await discard(client, session);
        throw error;
      });
      if (options.detach) {
        print(options.json ? JSON.stringify(started) : howToFollow(started));
        return EXIT.ok;
      }
      const status = await followRun(client, session, started.id, signal, (event) =>
        printEvent(event, options.json),
      );
      // The server may be shutting down. The user still needs the next steps, so ignore a failure.
      const after = await client.sessions.get(session.id).catch(() => undefined);
      if (after && !options.json) print(`\n${formatUsage(after)}`);

      // Unfinished work is never merged automatically.
      const isApplying = options.apply && status === 'completed';
      if (options.apply && !isApplying) note('Nothing was applied, since the run did not complete.');
      const to = resolve(options.dir) === process.cwd() ? undefined : options.dir;
      const exitCode = isApplying
        ? await applyNow(client, session.id, { to, json: options.json }, signal)
        : exitCodeOf(status, signal);
      if (!options.json) {
        const mayHaveChanges = !isApplying && (await showChanges(client, session.id));
        print(`\n${nextSteps(after ?? session, mayHaveChanges, to)}`);
      } else if (after) print(JSON.stringify(after));
      return exitCode;
    });
  });
}

async function readPrompt(argument: string | undefined): Promise<string> {
  const prompt = argument ?? (await readPiped());
  if (prompt.includes('\0')) {
    throw new CliError('The prompt is not UTF-8 text. Save it again with UTF-8 as its encoding.');
  }
  if (prompt.trim()) return prompt;
  throw new CliError('There is no prompt. Give one in quotes, as in: tollgate run "Summarise this folder"');
}

function howToFollow({ id, session_id }: Run): string {
  return [
    `Run ${id} goes on in the background.`,
    `Follow      tollgate sessions events ${session_id} --follow`,
    `Interrupt   tollgate sessions interrupt ${session_id}`,
    `Review      tollgate sessions diff ${session_id}`,
  ].join('\n');
}

function exitCodeOf(status: Run['status'] | 'unknown', signal: AbortSignal): number {
  if (status === 'completed') return EXIT.ok;
  if (status === 'failed') return EXIT.failed;
  return signal.aborted ? EXIT.cancelled : EXIT.stopped;
}

function applyNow(...args: Parameters<typeof applyWork>): Promise<number> {
  const [, id, { json }] = args;
  if (!json) print();
  return applyWork(...args).catch((error) => {
    note(`The agent's work is still in the session. To try again, run: tollgate sessions apply ${id}`);
    throw error;
  });
}

/** Prints the changed files. Returns false only if there are known to be none. */
async function showChanges(client: Tollgate, id: string): Promise<boolean> {
  const changes = await client.changes.list(id, { limit: LISTED_FILES + 1 }).catch(() => undefined);
  if (!changes) return true;
  print(
    changes.length > 0 ? '\nChanged files' : '\nNo file was changed, but for any new ones that git ignores.',
  );
  printChanges(changes, LISTED_FILES);
  return changes.length > 0;
}

function nextSteps(
  { id, status, failure_code, kept_since }: Session,
  mayHaveChanges: boolean,
  to: string | undefined,
): string {
  if (status === 'ended' || status === 'failed') return `Transcript  tollgate sessions events ${id}`;
  const apply = `tollgate sessions apply ${id}${to ? ` --to ${shellQuoted(to)}` : ''}`;
  return [
    ...(mayHaveChanges
      ? [
          `Review      tollgate sessions diff ${id}`,
          `Apply       ${apply}`,
          `As a branch ${apply} --branch NAME`,
        ]
      : []),
    `Continue    tollgate run --session ${id}${failure_code === 'tool_call_cap' ? ' --cap HIGHER' : ''} "..."`,
    ...(kept_since
      ? [`Forward     tollgate sessions forward ${id} PORT`, `Stop        tollgate sessions stop ${id}`]
      : []),
    `Files       tollgate sessions files ${id}`,
    `End         tollgate sessions end ${id}`,
  ].join('\n');
}
