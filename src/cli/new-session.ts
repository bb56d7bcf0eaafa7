import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { codeOf, messageOf } from '../base/errors.ts';
import { formatBytes } from '../base/limits.ts';
import { ApiError, type Environment, type Session, type Tollgate } from '../client/index.ts';
import type { GlobalOptions } from './connection.ts';
import { CliError } from './exit.ts';
import { type PackedFolder, packFolder } from './folder/pack.ts';
import { withProgress } from './progress.ts';
import { counted, note } from './terminal.ts';

/** Which session a command works in. */
export interface SessionOptions extends GlobalOptions {
  file: string;
  environment?: string;
  session?: string;
  dir: string;
  copy: boolean;
  history: boolean;
  cap?: number;
  budget?: number;
}

type Start = Environment | Session;

/** Reads the environment's file, if one is meant, before any server is needed. The result finds what to start from. */
export async function readStart({
  file,
  environment,
  session,
}: SessionOptions): Promise<(client: Tollgate) => Promise<Start>> {
  if (session) return (client) => client.sessions.get(session);
  if (environment) return (client) => client.environments.get(environment);
  const toml = await readEnvironmentFile(file);
  return (client) => saveEnvironment(client, toml, file);
}

export function harnessOf(start: Start): string {
  return start.object === 'session' ? start.harness : start.config.harness;
}

export function readEnvironmentFile(path: string): Promise<Buffer> {
  return readFile(path).catch((error) => {
    throw new CliError(
      codeOf(error) === 'ENOENT'
        ? `There is no ${path}. Write one with "tollgate init", or name another file.`
        : `${path} cannot be read (${codeOf(error)}). Check the path and its permissions.`,
    );
  });
}

export function saveEnvironment(client: Tollgate, toml: Buffer, path: string): Promise<Environment> {
  return client.environments.save(toml).catch((error) => {
    const status = error instanceof ApiError && error.status;
    if (status === 400 || status === 413) throw new CliError(`${path}: ${error.message}`);
    if (status === 403) {
      throw new CliError('This key may not save an environment. Run a saved one with --environment NAME.');
    }
    throw error;
  });
}

/** For a server that a command started for itself, which takes up no work that would outlive it. */
export async function warnOfCompute(client: Tollgate, start: Start): Promise<void> {
  // A session outlives its environment.
  const environment =
    start.object === 'session' ? await client.environments.get(start.environment_id).catch(() => {}) : start;
  if (!environment?.config.tools?.veri) return;
  note(
    'No server is running, so the agent cannot launch jobs or deployments. Start one with: tollgate serve',
  );
}

/** The session that was named, or a new one with the folder in it. If the folder does not get there, that is ended. */
export async function sessionFrom(
  client: Tollgate,
  start: Start,
  { dir, copy, history, cap, budget }: SessionOptions,
  signal: AbortSignal,
): Promise<Session> {
  const allowance = { tool_call_cap: cap, budget_usd: budget };
  if (start.object === 'session') return client.sessions.update(start.id, allowance);
  await using folder = copy
    ? await packFolder(resolve(dir), (await client.limits()).folder_bytes, history)
    : undefined;
  signal.throwIfAborted();
  const session = await client.sessions.create({ environment_id: start.id, ...allowance });
  note(`Session ${session.id}: ${grantsOf(start)}.`);
  try {
    if (folder) await upload(client, session, folder, signal);
    signal.throwIfAborted();
    return session;
  } catch (error) {
    await discard(client, session);
    throw error;
  }
}

/** The error that led here is the one to report, even if this fails too. */
export async function discard(client: Tollgate, session: Session): Promise<void> {
  await client.sessions.end(session.id).catch(() => {});
}

async function upload(
  client: Tollgate,
  session: Session,
  { fileCount, bytes, tar }: PackedFolder,
  signal: AbortSignal,
): Promise<void> {
  const doing = `Copying ${counted(fileCount, 'file')} in (${formatBytes(bytes)}).`;
  await withProgress(doing, () => client.sessions.putFiles(session.id, addAbortSignal(signal, tar))).catch(
    (error) => {
      if (!tar.errored || (error instanceof ApiError && error.status)) throw error;
      throw new CliError(`The folder could not be copied (${messageOf(tar.errored)}). Try again.`);
    },
  );
}

/** The file came with the folder, so say what it hands over. */
function grantsOf({ config: { harness, secrets, network, tools } }: Environment): string {
  const toolkits =
    tools?.composio &&
    (Array.isArray(tools.composio.toolkits) ? tools.composio.toolkits : ['your connected apps']);
  const hosts = network.allow.map((host) => (host === '*' ? 'any public host' : host));
  const grants = [...secrets, ...(toolkits ?? []), ...hosts];
  return grants.length > 0 ? `${harness} with ${grants.join(', ')}` : harness;
}
