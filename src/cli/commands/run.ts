import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { codeOf, messageOf } from '../../base/errors.ts';
import type { Allowance, Client, Environment, Session } from '../../client/client.ts';
import { ApiError } from '../../client/transport.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { packFolder } from '../folder.ts';
import { followRun, printEvent } from '../follow-run.ts';
import { interruptibly } from '../interrupts.ts';
import { counted, note, print } from '../terminal.ts';
import { formatUsage } from '../transcript.ts';
import { ensureHarness } from './harness.ts';

interface RunOptions extends GlobalOptions {
  file: string;
  environment?: string;
  session?: string;
  dir: string;
  copy: boolean;
  cap?: number;
  budget?: number;
  yes?: boolean;
  json?: boolean;
}

/** Makes or finds the session, once there is a way to interrupt that. */
type OpenSession = (signal: AbortSignal) => Promise<Session>;

export async function run(argument: string | undefined, options: RunOptions): Promise<void> {
  const prompt = argument ?? (process.stdin.isTTY ? '' : await text(process.stdin));
  if (!prompt.trim())
    throw new CliError('There is no prompt. Give one in quotes, as in: tollgate run "Summarise this folder"');
  const toml = options.session || options.environment ? undefined : await readEnvironmentFile(options.file);

  process.exitCode = await withClient(options, async (client) => {
    const openSession = options.session
      ? await planContinuation(client, options.session, options)
      : await planSession(client, toml, options);
    return interruptibly(async (signal) => {
      const session = await openSession(signal);
      const status = await followRun(client, session, prompt, signal, (event) =>
        printEvent(event, options.json),
      );
      const after = await client.getSession(session.id);
      print(options.json ? JSON.stringify(after) : `\n${formatUsage(after)}\n\n${nextSteps(after)}`);
      if (status === 'interrupted') return signal.aborted ? EXIT.cancelled : EXIT.stopped;
      return status === 'completed' ? EXIT.ok : EXIT.failed;
    });
  });
}

async function planContinuation(client: Client, id: string, options: RunOptions): Promise<OpenSession> {
  await ensureHarness(client, (await client.getSession(id)).harness, options.yes === true);
  return () => client.updateSession(id, allowanceOf(options));
}

async function planSession(
  client: Client,
  toml: Buffer | undefined,
  options: RunOptions,
): Promise<OpenSession> {
  const environment = toml
    ? await saveEnvironment(client, toml, options.file)
    : await client.getEnvironment(options.environment ?? '');
  await ensureHarness(client, environment.config.harness, options.yes === true);
  const folder = options.copy ? await packFolder(resolve(options.dir)) : undefined;

  return async (signal) => {
    const session = await client.createSession(environment.id, allowanceOf(options));
    let readError: unknown;
    try {
      if (folder)
        await client.putFiles(
          session.id,
          addAbortSignal(
            signal,
            folder.tar.on('error', (error) => (readError ??= error)),
          ),
        );
      signal.throwIfAborted();
    } catch (error) {
      await client.act(session.id, 'end').catch(() => {});
      if (signal.aborted) throw new CliError('Cancelled before the run began.', EXIT.cancelled);
      if (!readError || (error instanceof ApiError && error.status)) throw error;
      throw new CliError(
        `The folder could not be copied (${messageOf(readError)}). Fix that, or have git ignore the file.`,
      );
    }
    note(
      `Session ${session.id}: ${grantsOf(environment)}; ${counted(folder?.fileCount ?? 0, 'file')} copied in.`,
    );
    return session;
  };
}

function readEnvironmentFile(path: string): Promise<Buffer> {
  return readFile(path).catch((error) => {
    throw new CliError(
      codeOf(error) === 'ENOENT'
        ? `There is no ${path}. Write one with "tollgate init", or name another with --file.`
        : `${path} cannot be read (${codeOf(error)}). Check the path and its permissions.`,
    );
  });
}

function saveEnvironment(client: Client, toml: Buffer, path: string): Promise<Environment> {
  return client.saveEnvironment(toml).catch((error) => {
    if (error instanceof ApiError && (error.status === 400 || error.status === 413))
      throw new CliError(`${path}: ${error.message}`);
    if (error instanceof ApiError && error.status === 403)
      throw new CliError('This key may not save an environment. Run a saved one with --environment NAME.');
    throw error;
  });
}

function allowanceOf({ cap, budget }: RunOptions): Allowance {
  return { tool_call_cap: cap, budget_usd: budget };
}

/** The file came with the folder, so say what it hands over. */
function grantsOf({ config: { harness, secrets, network, tools } }: Environment): string {
  const toolkits =
    tools?.composio &&
    (Array.isArray(tools.composio.toolkits) ? tools.composio.toolkits : ['your connected apps']);
  const grants = [
    ...secrets,
    ...(toolkits ?? []),
    ...network.allow.map((host) => (host === '*' ? 'any public host' : host)),
  ];
  return grants.length > 0 ? `${harness} with ${grants.join(', ')}` : harness;
}

function nextSteps({ id, status, failure_code }: Session): string {
  if (status === 'ended' || status === 'failed') return `Transcript  tollgate sessions events ${id}`;
  return [
    `Continue    tollgate run --session ${id}${failure_code === 'tool_call_cap' ? ' --cap HIGHER' : ''} "..."`,
    `Files       tollgate sessions files ${id}`,
    `End         tollgate sessions end ${id}`,
  ].join('\n');
}
