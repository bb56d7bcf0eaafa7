import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import {
  type GitOptions,
  type GitOutput,
  git,
  itemsOf,
  nulSeparated,
  runGit,
  temporaryFolder,
} from '../folder/git.ts';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
export const LINK_MODE = '120000';

/** A file in a git tree. */
export interface TreeEntry {
  mode: string;
  id: string;
}

/** One side is undefined for a file that was added or deleted. */
export interface Difference {
  path: string;
  before: TreeEntry | undefined;
  after: TreeEntry | undefined;
}

type TemporaryFolder = Awaited<ReturnType<typeof temporaryFolder>>;
type FetchPack = (from: string, to: string) => Promise<Readable>;

export const AGENT_IDENTITY = {
  GIT_AUTHOR_NAME: 'Agent',
  GIT_AUTHOR_EMAIL: 'agent@sandbox.invalid',
  GIT_COMMITTER_NAME: 'Agent',
  GIT_COMMITTER_EMAIL: 'agent@sandbox.invalid',
};

/**
 * A temporary repository in which a session's trees are compared and merged. It has none of the user's git settings
 * and obeys no .gitattributes, so no filter or merge driver runs, and files keep their exact bytes.
 */
export class Trees {
  readonly #folder: TemporaryFolder;
  readonly #fetchPack: FetchPack;
  readonly #fetched = new Set<string>();

  static async open(fetchPack: FetchPack): Promise<Trees> {
    const trees = new Trees(await temporaryFolder(), fetchPack);
    const { path } = trees.#folder;
    await trees.git(['init', '--quiet', '--bare', '--template=', '--object-format=sha1']);
    // On a Mac, git would take two of the agent's names for one if they differ only in case.
    await trees.git(['config', 'core.ignoreCase', 'false']);
    await mkdir(join(path, 'info'));
    await writeFile(
      join(path, 'info/attributes'),
      '* -text -filter -ident !eol !working-tree-encoding !merge\n',
    );
    return trees;
  }

  private constructor(folder: TemporaryFolder, fetchPack: FetchPack) {
    this.#folder = folder;
    this.#fetchPack = fetchPack;
  }

  git(args: string[], { workTree, ...options }: GitOptions & { workTree?: string } = {}): Promise<GitOutput> {
    const { path } = this.#folder;
    const env = {
      GIT_DIR: path,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      ...AGENT_IDENTITY,
    };
    return runGit(workTree ?? path, workTree ? ['--work-tree=.', ...args] : args, { ...options, env });
  }

  /** Downloads two of the session's trees and the files in which they differ, and returns the differences. */
  async fetch(from: string, to: string): Promise<Difference[]> {
    if (!this.#fetched.has(from + to)) {
      await this.git(['index-pack', '--stdin'], { input: await this.#fetchPack(from, to) });
      this.#fetched.add(from + to);
    }
    return this.compare(from, to);
  }

  async compare(from: string, to: string): Promise<Difference[]> {
    return differencesIn(await this.git(['diff-tree', '-r', '-z', from, to]));
  }

  /** From each file's new path to its old one. 7000 is git's default limit for finding renames in a merge. */
  async renames(from: string, to: string): Promise<Map<string, string>> {
    const options = ['-r', '-z', '--find-renames', '-l7000', '--diff-filter=R', '--name-status'];
    const { stdout } = await this.git(['diff-tree', ...options, from, to]);
    return new Map(
      Array.from(stdout.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g), ([, old = '', path = '']) => [path, old]),
    );
  }

  async list(tree: string): Promise<Map<string, TreeEntry>> {
    return entriesIn(await this.git(['ls-tree', '-rz', tree]));
  }

  async read({ id }: TreeEntry): Promise<Buffer> {
    return (await this.git(['cat-file', 'blob', id])).bytes;
  }

  /** Writes each entry into `folder`, under its number in the list. */
  async writeNumbered(entries: TreeEntry[], folder: string): Promise<void> {
    await this.git(['read-tree', '--empty']);
    const input = nulSeparated(entries.map(({ mode, id }, number) => `${mode} ${id}\t${number}`));
    await this.git(['update-index', '-z', '--index-info'], { input });
    await this.git(['checkout-index', '--all'], { workTree: folder });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#folder.remove();
  }
}

/** Reads what `git diff-tree -r -z` prints. */
export function differencesIn(output: GitOutput): Difference[] {
  const entryOf = (mode = '', id = ''): TreeEntry | undefined =>
    mode === '000000' ? undefined : { mode, id };
  return Array.from(
    output.stdout.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g),
    ([, oldMode, mode, oldId, id, path = '']) => ({
      path,
      before: entryOf(oldMode, oldId),
      after: entryOf(mode, id),
    }),
  );
}

/** The files that a commit of the user's has under `folder`. */
export async function filesOfCommit(folder: string, commit: string): Promise<Map<string, TreeEntry>> {
  return entriesIn(await git(folder, 'ls-tree', '-rz', commit));
}

/** Reads what `git ls-tree -rz` prints. */
function entriesIn(output: GitOutput): Map<string, TreeEntry> {
  return new Map(
    itemsOf(output).map((item) => {
      const [, mode = '', id = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(item) ?? [];
      return [path, { mode, id }];
    }),
  );
}

export function pathsOf(files: { path: string }[]): string[] {
  return files.map(({ path }) => path);
}
