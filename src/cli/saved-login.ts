import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { stateFolder } from '../base/data-folder.ts';
import { codeOf } from '../base/errors.ts';
import { jsonIn } from '../base/json.ts';
import { savePrivately } from '../base/private-file.ts';
import { CliError } from './exit.ts';

const FILE = 'tollgate-login.json';
const FIELDS = ['url', 'key', 'key_id', 'who'] as const;

/** What `tollgate login` keeps. The key goes to that URL and to no other. */
export type SavedLogin = Record<(typeof FIELDS)[number], string>;

/** Not among the user's settings, which people publish and share between machines. */
const pathOfLogin = (): string => join(stateFolder(), 'login', FILE);

/** By its name, so that a backup of it and another user's are known too. */
export function isLoginFile(path: string): boolean {
  return basename(path).toLowerCase().startsWith(FILE);
}

/** A file that cannot be used is an error, or else a command meant for a server would act on this machine. */
export async function readLogin(): Promise<SavedLogin | undefined> {
  const path = pathOfLogin();
  const text = await readFile(path, 'utf8').catch((error) =>
    /^ENO(ENT|TDIR)$/.test(codeOf(error) ?? '') ? undefined : '',
  );
  if (text === undefined) return undefined;
  const login = Object(jsonIn(text));
  if (FIELDS.every((name) => typeof login[name] === 'string')) return login;
  throw new CliError(
    `The login in ${path} cannot be read. Run "tollgate login URL" again, or "tollgate logout".`,
  );
}

/** Call it before a key is asked for, so that none is made which cannot be kept. */
export async function makeLoginFolder(): Promise<void> {
  const folder = dirname(pathOfLogin());
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    // Some people keep their home in a repository, and its commits are copied into sessions.
    await writeFile(join(folder, '.gitignore'), '*\n');
  } catch (error) {
    throw new CliError(
      `${folder} cannot be written (${codeOf(error)}). Set XDG_STATE_HOME to a folder of your own.`,
    );
  }
}

export function saveLogin(login: SavedLogin): Promise<void> {
  return savePrivately(pathOfLogin(), JSON.stringify(login), rename);
}

export function forgetLogin(): Promise<void> {
  return rm(pathOfLogin(), { force: true });
}
