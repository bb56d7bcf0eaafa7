import { execFile } from 'node:child_process';
import { existsSync, lstatSync } from 'node:fs';
import { glob, readdir, readFile, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { SECOND } from '../../../base/clock.ts';
import type { AllParts } from '../../../base/parts.ts';
import { type Kind, kindOf } from './kinds.ts';
import { splitName } from './wanted.ts';

type Variables = AllParts['variables'];

export interface Toolchain {
  name: string;
  /** Such as 20.19.0, the name of a conda environment, or "system". */
  version: string;
  folder: string;
  /** It lies in /usr, which every sandbox sees. */
  isSystem: boolean;
}

/** Where each version manager keeps its files, unless the variable of that name says otherwise. */
const PLACES: Record<string, string> = {
  XDG_DATA_HOME: '~/.local/share',
  ASDF_DATA_DIR: '~/.asdf',
  MISE_DATA_DIR: '$XDG_DATA_HOME/mise',
  SDKMAN_DIR: '~/.sdkman',
  NVM_DIR: '~/.nvm',
  FNM_DIR: '$XDG_DATA_HOME/fnm',
  VOLTA_HOME: '~/.volta',
  PYENV_ROOT: '~/.pyenv',
  UV_PYTHON_INSTALL_DIR: '$XDG_DATA_HOME/uv/python',
  RUSTUP_HOME: '~/.rustup',
  RBENV_ROOT: '~/.rbenv',
};

const VERSION = /\d+(\.\d+){1,2}((a|b|rc)\d+|-(rc|preview|dev)\d*)?/;

/** What the server's user installed, where version managers put it. None of it is run, and the PATH is not searched. */
export async function installedInHome(name: string, variables: Variables): Promise<Toolchain[]> {
  const kind = kindOf(name);
  if (!kind || !variables.HOME) return [];
  const managed = kind.aliases.flatMap((alias) => [
    // asdf puts Go and Rust a level further down.
    `{$ASDF_DATA_DIR,$MISE_DATA_DIR}/installs/${alias}/*{,/go,/toolchains/*,/apache-maven-*,/gradle-*}`,
    `$SDKMAN_DIR/candidates/${alias}/*`,
  ]);
  const folders = await foldersLike([...kind.places, ...managed].map((place) => expand(place, variables)));
  const found = await describeAll(name, kind, folders, false);
  return name === 'node' ? [...found, ...(await ownNode(variables.HOME))] : found;
}

/** What the machine's packages installed, of the kind that `wanted` names. */
export async function installedInSystem(wanted: string): Promise<Toolchain[]> {
  const { name, version: range } = splitName(wanted);
  const kind = kindOf(name);
  if (!kind?.program) return [];
  if (kind.systemPlaces) return describeAll(name, kind, await foldersLike(kind.systemPlaces), true);
  const folder = ['/usr/local', '/usr'].find((each) => existsSync(join(each, 'bin', kind.program)));
  if (!folder) return [];
  const version =
    kind.startsSlowly && !range ? 'system' : await askVersion(join(folder, 'bin', kind.program));
  return version ? [{ name, version, folder, isSystem: true }] : [];
}

/** Whether this is the one that the server's user gets by typing its program's name. */
export async function isInUse({ name, folder }: Toolchain, variables: Variables): Promise<boolean> {
  const program = kindOf(name)?.program;
  const first = (variables.PATH ?? '').split(':').find((bin) => program && existsSync(join(bin, program)));
  if (!program || first === undefined) return false;
  // pyenv and its like put a script on the PATH, and name the version in a file beside that script's folder.
  if (basename(first) === 'shims') {
    const chosen = await readFile(join(first, '../version'), 'utf8').catch(() => '');
    return chosen.split(/\s/)[0] === basename(folder);
  }
  const paths = [join(first, program), join(folder, 'bin', program)];
  const [used, own] = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  return used === own;
}

/** The Node that runs Tollgate may be one that was unpacked anywhere. */
async function ownNode(home: string): Promise<Toolchain[]> {
  const folder = dirname(dirname(process.execPath));
  // In these, `bin` and `share` also hold the user's own scripts and other programs' logins.
  const shared = await Promise.all(
    [home, join(home, '.local')].map((path) => realpath(path).catch(() => path)),
  );
  if (folder.startsWith('/usr') || shared.includes(folder)) return [];
  const isWhole = existsSync(join(folder, 'lib/node_modules/npm'));
  return isWhole ? [{ name: 'node', version: process.versions.node, folder, isSystem: false }] : [];
}

function expand(place: string, variables: Variables): string {
  return place.replace(/~|\$([A-Z_]+)/g, (_, name = 'HOME') => {
    const value = variables[name];
    if (value && isAbsolute(value)) return value.replace(/[*?[\]()]/g, '[$&]');
    // Nothing is under /dev/null.
    return expand(PLACES[name] ?? '/dev/null', variables);
  });
}

/** A link is left out, since it is another name for a folder that is listed. */
async function foldersLike(patterns: string[]): Promise<string[]> {
  const paths = await Array.fromAsync(glob(patterns));
  return paths.filter((path) => lstatSync(path).isDirectory()).sort();
}

async function describeAll(
  name: string,
  kind: Kind,
  folders: string[],
  isSystem: boolean,
): Promise<Toolchain[]> {
  const described = folders
    .filter((folder) => existsSync(join(folder, 'bin', kind.program)))
    // Beside rustup, rustc is only a stand-in that looks for the real one.
    .filter((folder) => !existsSync(join(folder, 'bin/rustup')))
    .map(async (folder) => {
      const version = await versionOf(name, kind, folder);
      return version ? [{ name, version, folder, isSystem }] : [];
    });
  return (await Promise.all(described)).flat();
}

async function versionOf(name: string, { versionFile }: Kind, folder: string): Promise<string | undefined> {
  const condaPackages = await readdir(join(folder, 'conda-meta')).catch(() => undefined);
  if (name === 'conda') return condaPackages && (folder.includes('/envs/') ? basename(folder) : 'base');
  if (condaPackages) return /^python-([\d.]+)-/m.exec(condaPackages.join('\n'))?.[1];
  if (versionFile) {
    const text = await readFile(join(folder, versionFile[0]), 'utf8').catch(() => '');
    const version = versionFile[1].exec(text)?.[1];
    if (version) return version;
  }
  return VERSION.exec(basename(folder.replace(/\/installation$/, '')))?.[0];
}

/** Only for the system's own programs. It runs in /, where no project's settings can reach it. */
function askVersion(program: string): Promise<string | undefined> {
  const options = { cwd: '/', env: { PATH: '/usr/bin:/bin' }, timeout: 20 * SECOND };
  return promisify(execFile)(program, ['--version'], options).then(
    ({ stdout }) => VERSION.exec(stdout)?.[0],
    () => undefined,
  );
}
