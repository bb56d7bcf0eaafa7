import { execFile } from 'node:child_process';
import { constants, existsSync, readdirSync, statSync } from 'node:fs';
import {
  chmod,
  copyFile,
  link,
  mkdir,
  readdir,
  readFile,
  rm,
  stat,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { DAY } from '../../base/clock.ts';
import { DATA_FILES } from '../../base/data-folder.ts';
import { digest, randomHex } from '../../base/ids.ts';
import { relocate } from './relocate.ts';
import { TOOLBOX_DIR, toolsIn } from './scripts.ts';

const LOADER = 'ld';
/** The tools that a driver starts by itself, besides those of its entry script. */
const BASIC_TOOLS = ['bash', 'env', 'prlimit', 'script', 'sh', 'stty'];
const SCRIPT_BYTES = 2 ** 16;
/** A replica of an earlier release may still use its own toolbox. */
const KEEP_UNUSED_MS = 7 * DAY;

export interface PackedToolbox {
  /** To be mounted at TOOLBOX_DIR. */
  folder: string;
  /** In place of the spec's `programs`, and with `node`. */
  programs: Record<string, string>;
}

/**
 * An image may have no shell, and another C library or none. So a sandbox with an image gets copies of the server's
 * own programs, which use the server's loader and libraries. They are made once, and kept in the data folder.
 */
export class Toolbox {
  readonly #parent: string;
  readonly #tools: Record<string, string>;
  readonly #copying = new Map<string, Promise<void>>();

  constructor(dataDir: string, entryScript: string) {
    this.#parent = join(dataDir, DATA_FILES.toolboxes);
    const tools = [...BASIC_TOOLS, ...toolsIn(entryScript)].map((name) => [
      name,
      existsSync(`/usr/bin/${name}`) ? `/usr/bin/${name}` : `/bin/${name}`,
    ]);
    this.#tools = { ...Object.fromEntries(tools), node: process.execPath };
  }

  async pack(programs: Record<string, string> = {}): Promise<PackedToolbox> {
    // An upgrade of any of them makes a new toolbox, so that they all agree with its libraries.
    const folder = join(this.#parent, versionOf(Object.values(this.#tools)));
    if (!existsSync(folder)) await this.#removeUnused();
    const copy = (source: string, name: string): Promise<string> => this.#copy(source, folder, name);
    const [harnesses] = await Promise.all([
      Promise.all(
        Object.entries(programs)
          .flatMap(withBinaries)
          .map(async ([name, source]) => [
            name,
            statSync(source).isDirectory() ? source : await copy(source, `programs/${versionOf([source])}`),
          ]),
      ),
      ...Object.entries(this.#tools).map(([name, source]) => copy(source, `bin/${name}`)),
    ]);
    await utimes(folder, new Date(), new Date());
    return { folder, programs: { node: join(folder, 'bin/node'), ...Object.fromEntries(harnesses) } };
  }

  async #copy(source: string, folder: string, name: string): Promise<string> {
    const target = join(folder, name);
    if (existsSync(target)) return target;
    const copying =
      this.#copying.get(target) ??
      copyProgram(source, target, folder).finally(() => this.#copying.delete(target));
    this.#copying.set(target, copying);
    await copying;
    return target;
  }

  async #removeUnused(): Promise<void> {
    for (const name of await readdir(this.#parent).catch(() => [])) {
      const folder = join(this.#parent, name);
      const usedAt = (await stat(folder).catch(() => undefined))?.mtimeMs ?? Date.now();
      if (Date.now() - usedAt > KEEP_UNUSED_MS) await rm(folder, { recursive: true, force: true });
    }
  }
}

/** A program that is a whole package stays as it is, and copies of the files in its `bin` go on top. */
function withBinaries([name, source]: [string, string]): [string, string][] {
  const files = existsSync(join(source, 'bin')) ? readdirSync(join(source, 'bin')) : [];
  return [
    [name, source],
    ...files.map((file): [string, string] => [`${name}/bin/${file}`, join(source, 'bin', file)]),
  ];
}

function versionOf(files: string[]): string {
  const versions = files.map((file) => {
    const { size, mtimeMs } = statSync(file);
    return [file, size, mtimeMs];
  });
  return digest(JSON.stringify(versions)).slice(0, 16);
}

/** The program appears last, so that one which is there has all that it needs. */
function copyProgram(source: string, target: string, folder: string): Promise<void> {
  return copyWhole(source, target, async (copy) => {
    const loader = await relocate(copy, `${TOOLBOX_DIR}/${LOADER}`, TOOLBOX_DIR);
    if (!loader) return useOwnShell(copy);
    const { stdout } = await promisify(execFile)(loader, ['--list', source], { env: {} });
    const libraries = Array.from(stdout.matchAll(/^\s*([^\s/]+) => (\/.*) \(0x/gm), (found) =>
      found.slice(1),
    );
    for (const [name = '', path = ''] of [[LOADER, loader], ...libraries]) {
      if (!existsSync(join(folder, name))) await copyWhole(path, join(folder, name));
    }
  });
}

/** A harness's launcher is a script, and an image may have no /bin/sh to run it. */
async function useOwnShell(path: string): Promise<void> {
  if ((await stat(path)).size > SCRIPT_BYTES) return;
  const text = await readFile(path, 'latin1');
  await writeFile(path, text.replace(/^#!\/bin\/sh\n/, `#!${TOOLBOX_DIR}/bin/sh\n`), 'latin1');
}

/** The target appears whole or not at all, and is never replaced, since a sandbox may have mounted it. */
async function copyWhole(
  source: string,
  target: string,
  finish?: (copy: string) => Promise<void>,
): Promise<void> {
  const copy = `${target}.${randomHex(8)}`;
  await mkdir(dirname(target), { recursive: true });
  try {
    await copyFile(source, copy, constants.COPYFILE_FICLONE);
    // Whatever the server's umask, the sandbox's user must be able to run it.
    for (const path of [copy, dirname(target)]) await chmod(path, 0o755);
    await finish?.(copy);
    await link(copy, target).catch((error) => {
      if (!existsSync(target)) throw error;
    });
  } finally {
    await rm(copy, { force: true });
  }
}
