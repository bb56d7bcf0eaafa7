import { type BigIntStats, lstatSync, readdirSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { foldersAbove } from '../../base/paths.ts';
import { CliError } from '../exit.ts';
import { holdsCredentials } from '../folder/credential-files.ts';
import { folded } from '../folder/git-paths.ts';

/** On a Mac, git and the disk take an accent for the same whether or not it is written apart from its letter. */
const asListed = (name: string): string => (process.platform === 'darwin' ? name.normalize('NFC') : name);

/**
 * The user's folder. Each path's status is cached when it is first read. No link is followed, and a name must match
 * exactly, even where the file system would take Readme.md for README.md.
 */
export class LocalFolder {
  readonly root: string;
  readonly #stats = new Map<string, BigIntStats | undefined>();
  readonly #names = new Map<string, Set<string>>();

  constructor(root: string) {
    this.root = root;
  }

  stat(path: string): BigIntStats | undefined {
    if (!this.#stats.has(path)) {
      const exists = this.namesIn(posix.dirname(path)).has(asListed(posix.basename(path)));
      this.#stats.set(path, exists ? this.statNow(path) : undefined);
    }
    return this.#stats.get(path);
  }

  statNow(path: string): BigIntStats | undefined {
    return lstatSync(join(this.root, path), { bigint: true, throwIfNoEntry: false });
  }

  /** Empty for anything but a folder. */
  namesIn(path: string): Set<string> {
    const names =
      this.#names.get(path) ??
      new Set(
        path === '.' || this.stat(path)?.isDirectory()
          ? readdirSync(join(this.root, path)).map(asListed)
          : [],
      );
    this.#names.set(path, names);
    return names;
  }

  /** The path that a write to `path` would reach. It differs only where the file system ignores case. */
  spelling(path: string): string {
    return path.split('/').reduce((parent, name) => {
      const exact = posix.join(parent, name);
      const names = this.namesIn(parent);
      if (names.size === 0 || this.stat(exact) || !this.statNow(exact)) return exact;
      return posix.join(parent, [...names].find((other) => folded(other) === folded(name)) ?? name);
    }, '.');
  }

  /** A link counts as a file. */
  hasFile(path: string): boolean {
    const stats = this.stat(path);
    return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
  }

  holdsCredentials(path: string): boolean {
    return holdsCredentials(this.root, { path, size: Number(this.stat(path)?.size ?? 0) });
  }

  /** `wanted`, with a number after it if that path exists or is `taken`. */
  freeName(wanted: string, taken?: Set<string>): string {
    let name = wanted;
    for (let number = 2; taken?.has(name) || this.stat(this.spelling(name)); number++)
      name = `${wanted}${number}`;
    return name;
  }

  /** The file or link that stands where `path` needs a folder. */
  blockerOf(path: string): string | undefined {
    return foldersAbove(path).find((above) => this.stat(above)?.isDirectory() === false);
  }
}

/** `option` is the one by which the user names another. */
export function requireFolder(path: string, option: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CliError(`${path} is not a folder. Check ${option}.`);
  }
}
