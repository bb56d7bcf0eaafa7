import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { stateFolder } from '../base/data-folder.ts';
import { codeOf } from '../base/errors.ts';
import { ApiError, type Environment, type Tollgate } from '../client/index.ts';
import { CliError } from './exit.ts';
import { orAskToReplace } from './prompts.ts';

export interface EnvironmentFile {
  path: string;
  toml: Buffer;
}

export async function readEnvironmentFile(path: string): Promise<EnvironmentFile> {
  const toml = await readFile(path).catch((error) => {
    throw new CliError(
      codeOf(error) === 'ENOENT'
        ? `There is no ${path}. Write one with "tollgate init", name another file, or use a saved environment with --environment NAME.`
        : `${path} cannot be read (${codeOf(error)}). Check the path and its permissions.`,
    );
  });
  return { path, toml };
}

/** Has the server validate and parse the file. Nothing is saved. */
export async function configOf(
  client: Tollgate,
  { path, toml }: EnvironmentFile,
): Promise<Environment['config']> {
  const { problem, config } = await client.environments.check(toml, { grants: false }).catch((error) => {
    const status = error instanceof ApiError && error.status;
    if (status === 413) throw new CliError(`${path}: ${error.message}`);
    throw error;
  });
  if (problem || !config) throw new CliError(`${path}: ${problem?.message}`);
  return config;
}

/** The saved environment that has the file's name, if there is one. */
export async function findSaved(client: Tollgate, file: EnvironmentFile): Promise<Environment | undefined> {
  return client.environments.get((await configOf(client, file)).name).catch((error) => {
    if (codeOf(error) === 'not_found') return undefined;
    throw error;
  });
}

/**
 * Saves the file over `base_version`, or over any version if that is undefined.
 * `advice` is shown after a conflict, unless the user agrees to overwrite.
 */
export async function saveFile(
  client: Tollgate,
  file: EnvironmentFile,
  base_version: number | undefined,
  advice: string,
): Promise<Environment> {
  const save = (version?: number) => client.environments.save(file.toml, { base_version: version });
  const saved = await orAskToReplace(save, base_version, advice);
  // If this record is lost, the next save merely asks an unnecessary question.
  const record = versionFileOf(file, saved);
  await mkdir(dirname(record), { recursive: true })
    .then(() => writeFile(record, String(saved.version)))
    .catch(() => {});
  return saved;
}

/** The first line of what `env show` prints. */
export function headingOf({ id, version, updated_at }: Environment): string {
  return `# ${id}, version ${version}, saved ${updated_at}`;
}

/** The latest version of `saved` that was saved from this file, or that `env show` wrote into it. 0 if none was. */
export async function versionSeenBy(file: EnvironmentFile, saved: Environment | undefined): Promise<number> {
  if (!saved) return 0;
  const shown = new RegExp(`# ${saved.id}, version (\\d+),`).exec(file.toml.toString())?.[1];
  const recorded = await readFile(versionFileOf(file, saved), 'utf8').catch(() => '');
  return Math.max(Number(shown) || 0, Number(recorded) || 0);
}

function versionFileOf({ path }: EnvironmentFile, { id }: Environment): string {
  const name = createHash('sha256')
    .update(`${id} ${resolve(path)}`)
    .digest('hex');
  return join(stateFolder(), 'saved-versions', name);
}
