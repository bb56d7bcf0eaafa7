import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { codeOf, messageOf } from '../base/errors.ts';
import { formatBytes } from '../base/limits.ts';
import { ApiError, type Environment, type Session, type Tollgate } from '../client/index.ts';
import { chosenServer, type GlobalOptions, withBackgroundServer, withClient } from './connection.ts';
import { configOf, type EnvironmentFile, readEnvironmentFile } from './environment-file.ts';
import { CliError } from './exit.ts';
import { type FolderSelection, type PackedFolder, packFolder } from './folder/pack.ts';
import { authorIn } from './folder/repository.ts';
import { counted, note, someOf, withProgress } from './terminal.ts';
import { userInstructionsFor } from './user-instructions.ts';
import { recordOrigin } from './work/session-work.ts';

/** Which session a command works in. */
export interface SessionOptions extends GlobalOptions, FolderSelection {
  file: string;
  environment?: string;
  session?: string;
  dir: string;
  cap?: number;
  budget?: number;
  /** The command returns while its work goes on. */
  detach?: boolean;
}

/** An environment's file, which is for the new session alone and is not saved. */
type UnsavedEnvironment = Pick<Environment, 'object' | 'config'>;

type Source = Environment | UnsavedEnvironment | Session;

/** Runs `work` with the session or environment that the options name. A file is read before any server starts. */
export async function withSource<Result>(
  options: SessionOptions,
  work: (client: Tollgate, source: Source, isOwnServer: boolean) => Promise<Result>,
): Promise<Result> {
  const { session, environment = '' } = options;
  const file = session || environment ? undefined : await fileOf(options);
  return withClient(options, async (client, isOwnServer) => {
    const source: Source = file
      ? await environmentIn(client, file)
      : await (session ? client.sessions.get(session) : client.environments.get(environment));
    const { keep_alive_minutes } = source.object === 'session' ? source : source.config;
    // Sandboxes need Linux, and elsewhere the temporary server says so.
    const outlives = isOwnServer && process.platform === 'linux' && (options.detach || keep_alive_minutes);
    if (outlives) return withBackgroundServer(options, (lasting) => work(lasting, source, true));
    return work(client, source, isOwnServer);
  });
}

/** On a team's server, someone who has no file most likely wants one of the saved environments. */
async function fileOf(options: SessionOptions): Promise<EnvironmentFile> {
  if (!existsSync(options.file) && (await chosenServer(options))?.login) {
    const names = (await withClient(options, ({ environments }) => environments.list())).map(
      ({ name }) => name,
    );
    if (names.length > 0) {
      throw new CliError(
        `There is no ${options.file}. Choose a saved environment with --environment NAME: ${someOf(names)}. Or write a file with: tollgate init`,
      );
    }
  }
  return readEnvironmentFile(options.file);
}

async function environmentIn(client: Tollgate, file: EnvironmentFile): Promise<Source> {
  try {
    return { object: 'environment', config: await configOf(client, file) };
  } catch (error) {
    if (codeOf(error) !== 'permission_denied') throw error;
    return (await import('./member-environment.ts')).savedEnvironmentFor(client, file);
  }
}

export function harnessOf(source: Source): string {
  return source.object === 'session' ? source.harness : source.config.harness;
}

/** A command's temporary server refuses jobs and deployments, because they would outlive it. */
export async function warnOfCompute(client: Tollgate, source: Source): Promise<void> {
  const config = source.object === 'session' ? await client.sessions.environment(source.id) : source.config;
  if (!config.tools?.veri) return;
  note(
    'No server is running, so the agent cannot launch jobs or deployments. Start one with: tollgate serve',
  );
}

/** The named session, or a new session with the folder in it. A new session is ended if the upload fails. */
export async function sessionFrom(
  client: Tollgate,
  source: Source,
  { dir, cap, budget, ...selection }: SessionOptions,
  signal: AbortSignal,
): Promise<Session> {
  const allowance = { tool_call_cap: cap, budget_usd: budget };
  if (source.object === 'session') {
    // Someone who may work in a session may not always change its limits.
    return (cap ?? budget) === undefined
      ? client.sessions.get(source.id)
      : client.sessions.update(source.id, allowance);
  }
  const author = authorIn(dir);
  await using folder =
    selection.copy || selection.include
      ? await packFolder(resolve(dir), (await client.limits()).folder_bytes, selection)
      : undefined;
  signal.throwIfAborted();
  const user_instructions = await userInstructionsFor(source.config);
  const session = await client.sessions.create({
    ...environmentFieldsOf(source),
    ...allowance,
    user_instructions,
    git_author: await author,
  });
  note(`Session ${session.id}: ${describeGrants(source)}.`);
  try {
    if (folder) {
      await upload(client, session, folder, signal);
      await recordOrigin(client, session.id, dir, selection);
    }
    signal.throwIfAborted();
    return session;
  } catch (error) {
    await discard(client, session);
    throw error;
  }
}

/** Ends the session and ignores a failure, so that the caller can report its original error. */
export async function discard(client: Tollgate, session: Session): Promise<void> {
  await client.sessions.end(session.id).catch(() => {});
}

async function upload(
  client: Tollgate,
  session: Session,
  { fileCount, bytes, tar }: PackedFolder,
  signal: AbortSignal,
): Promise<void> {
  const label = `Copying ${counted(fileCount, 'file')} in (${formatBytes(bytes)}).`;
  const { left_out } = await withProgress(label, () =>
    client.sessions.putFiles(session.id, addAbortSignal(signal, tar)),
  ).catch((error) => {
    if (!tar.errored || (error instanceof ApiError && error.status)) throw error;
    throw new CliError(`The folder could not be copied (${messageOf(tar.errored)}). Try again.`);
  });
  for (const { message } of left_out) note(message);
}

/** Pins a saved environment's version, so that the session gets the grants that this command prints. */
function environmentFieldsOf(
  source: Environment | UnsavedEnvironment,
): Parameters<Tollgate['sessions']['create']>[0] {
  return 'id' in source
    ? { environment_id: source.id, environment_version: source.version }
    : { environment: source.config };
}

/** The environment file may have come with the folder, so the user is told what it grants. */
function describeGrants({
  config: { harness, image, toolchains, secrets, network, tools, repositories = [] },
}: UnsavedEnvironment): string {
  const toolkits =
    tools?.composio &&
    (Array.isArray(tools.composio.toolkits) ? tools.composio.toolkits : ['your connected apps']);
  const hosts = network.allow.map((host) => (host === '*' ? 'any public host' : host));
  const downloads = [...(network.registries ?? []), ...Object.values(network.mirrors ?? {})];
  if (downloads.length > 0) hosts.push(`downloads from ${downloads.join(' and ')}`);
  const remotes = repositories.map(({ url }) => url.replace(/^\w+:\/\//, ''));
  const grants = [
    ...(image ? [image] : (toolchains ?? [])),
    ...secrets,
    ...remotes,
    ...(toolkits ?? []),
    ...hosts,
  ];
  return grants.length > 0 ? `${harness} with ${grants.join(', ')}` : harness;
}
