import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { codeOf, messageOf } from '../base/errors.ts';
import { formatBytes } from '../base/limits.ts';
import type { Allowance, Client, Environment, Session } from '../client/client.ts';
import { ApiError } from '../client/transport.ts';
import { CliError } from './exit.ts';
import { type PackedFolder, packFolder } from './folder/pack.ts';
import { counted, note } from './terminal.ts';

export interface CopyOptions {
  dir: string;
  copy: boolean;
  history: boolean;
}

export function readEnvironmentFile(path: string): Promise<Buffer> {
  return readFile(path).catch((error) => {
    throw new CliError(
      codeOf(error) === 'ENOENT'
        ? `There is no ${path}. Write one with "tollgate init", or name another with --file.`
        : `${path} cannot be read (${codeOf(error)}). Check the path and its permissions.`,
    );
  });
}

export function saveEnvironment(client: Client, toml: Buffer, path: string): Promise<Environment> {
  return client.saveEnvironment(toml).catch((error) => {
    const status = error instanceof ApiError && error.status;
    if (status === 400 || status === 413) throw new CliError(`${path}: ${error.message}`);
    if (status === 403) {
      throw new CliError('This key may not save an environment. Run a saved one with --environment NAME.');
    }
    throw error;
  });
}

/** A session with the folder in it. If the folder does not get there, the session is ended. */
export async function newSession(
  client: Client,
  environment: Environment,
  allowance: Allowance,
  { dir, copy, history }: CopyOptions,
  signal: AbortSignal,
): Promise<Session> {
  await using folder = copy
    ? await packFolder(resolve(dir), (await client.getLimits()).folder_bytes, history)
    : undefined;
  signal.throwIfAborted();
  const session = await client.createSession(environment.id, allowance);
  note(`Session ${session.id}: ${grantsOf(environment)}.`);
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
export async function discard(client: Client, session: Session): Promise<void> {
  await client.act(session.id, 'end').catch(() => {});
}

async function upload(
  client: Client,
  session: Session,
  { fileCount, bytes, tar }: PackedFolder,
  signal: AbortSignal,
): Promise<void> {
  note(`Copying ${counted(fileCount, 'file')} in (${formatBytes(bytes)}).`);
  await client.putFiles(session.id, addAbortSignal(signal, tar)).catch((error) => {
    if (!tar.errored || (error instanceof ApiError && error.status)) throw error;
    throw new CliError(`The folder could not be copied (${messageOf(tar.errored)}). Try again.`);
  });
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
