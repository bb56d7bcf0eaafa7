import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { messageOf } from '../base/errors.ts';
import { formatBytes } from '../base/limits.ts';
import { ApiError, type Environment, type Session, type Tollgate } from '../client/index.ts';
import type { GlobalOptions } from './connection.ts';
import { configOf, readEnvironmentFile } from './environment-file.ts';
import { CliError } from './exit.ts';
import { type FolderSelection, type PackedFolder, packFolder } from './folder/pack.ts';
import { counted, note, withProgress } from './terminal.ts';
import { recordOrigin } from './work/session-work.ts';

/** Which session a command works in. */
export interface SessionOptions extends GlobalOptions, FolderSelection {
  file: string;
  environment?: string;
  session?: string;
  dir: string;
  cap?: number;
  budget?: number;
}

/** An environment's file, which is for the new session alone and is not saved. */
type Unsaved = Pick<Environment, 'object' | 'config'>;

type Start = Environment | Unsaved | Session;

/** Reads the environment's file, if one is meant, before any server is needed. The result finds what to start from. */
export async function readStart({
  file,
  environment,
  session,
}: SessionOptions): Promise<(client: Tollgate) => Promise<Start>> {
  if (session) return (client) => client.sessions.get(session);
  if (environment) return (client) => client.environments.get(environment);
  const read = await readEnvironmentFile(file);
  return async (client) => ({ object: 'environment', config: await configOf(client, read) });
}

export function harnessOf(start: Start): string {
  return start.object === 'session' ? start.harness : start.config.harness;
}

/** For a server that a command started for itself, which takes up no work that would outlive it. */
export async function warnOfCompute(client: Tollgate, start: Start): Promise<void> {
  const config = start.object === 'session' ? await client.sessions.environment(start.id) : start.config;
  if (!config.tools?.veri) return;
  note(
    'No server is running, so the agent cannot launch jobs or deployments. Start one with: tollgate serve',
  );
}

/** The session that was named, or a new one with the folder in it. If the folder does not get there, that is ended. */
export async function sessionFrom(
  client: Tollgate,
  start: Start,
  { dir, cap, budget, ...selection }: SessionOptions,
  signal: AbortSignal,
): Promise<Session> {
  const allowance = { tool_call_cap: cap, budget_usd: budget };
  if (start.object === 'session') return client.sessions.update(start.id, allowance);
  await using folder =
    selection.copy || selection.include
      ? await packFolder(resolve(dir), (await client.limits()).folder_bytes, selection)
      : undefined;
  signal.throwIfAborted();
  const session = await client.sessions.create({ ...choiceOf(start), ...allowance });
  note(`Session ${session.id}: ${grantsOf(start)}.`);
  try {
    if (folder) await upload(client, session, folder, signal);
    if (folder) await recordOrigin(client, session.id, dir);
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
  const { left_out } = await withProgress(doing, () =>
    client.sessions.putFiles(session.id, addAbortSignal(signal, tar)),
  ).catch((error) => {
    if (!tar.errored || (error instanceof ApiError && error.status)) throw error;
    throw new CliError(`The folder could not be copied (${messageOf(tar.errored)}). Try again.`);
  });
  for (const { message } of left_out) note(message);
}

/** Pins a saved environment's version, so that the session gets the grants that this command prints. */
function choiceOf(start: Environment | Unsaved): Parameters<Tollgate['sessions']['create']>[0] {
  return 'id' in start
    ? { environment_id: start.id, environment_version: start.version }
    : { environment: start.config };
}

/** The file came with the folder, so say what it hands over. */
function grantsOf({ config: { harness, secrets, network, tools } }: Unsaved): string {
  const toolkits =
    tools?.composio &&
    (Array.isArray(tools.composio.toolkits) ? tools.composio.toolkits : ['your connected apps']);
  const hosts = network.allow.map((host) => (host === '*' ? 'any public host' : host));
  const grants = [...secrets, ...(toolkits ?? []), ...hosts];
  return grants.length > 0 ? `${harness} with ${grants.join(', ')}` : harness;
}
