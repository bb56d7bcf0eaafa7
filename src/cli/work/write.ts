import { type BigIntStats, chmodSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { codeOf, messageOf } from '../../base/errors.ts';
import { foldersAbove } from '../../base/paths.ts';
import { CliError, EXIT } from '../exit.ts';
import { makeTollgateFolder, TOLLGATE_FOLDER, TOLLGATE_IGNORE_FILE } from '../folder/tollgate-folder.ts';
import type { LocalFolder } from './local-folder.ts';
import type { Merged } from './merge.ts';
import type { WritePlan } from './plan.ts';
import type { Difference, Trees } from './trees.ts';

/** Makes all of the writes or none. New files are written to a staging folder first, and then renamed into place. */
export async function writeAll(
  trees: Trees,
  local: LocalFolder,
  { writes, backups }: WritePlan,
  renames: Merged['renames'],
  signal: AbortSignal,
): Promise<void> {
  if (writes.length === 0) return;
  const staging = await mkdtemp(join(local.root, '.tollgate-')).catch((error) => {
    throw nothingChangedError(local.root, error);
  });
  const moves = new UndoableMoves(local, staging);
  try {
    const additions = writes.flatMap(({ after, ...write }) => (after ? { ...write, after } : []));
    await trees.writeNumbered(
      additions.map(({ after }) => after),
      staging,
    );
    for (const [number, { path }] of additions.entries()) {
      const oldPath = renames.get(path);
      const old = oldPath === undefined ? undefined : local.stat(oldPath);
      if (old) keepPermissions(old, join(staging, String(number)));
    }
    signal.throwIfAborted();
    // Nothing is awaited from here on, so Ctrl-C cannot come between two files.
    moves.run(
      writes.filter(({ after }) => !after),
      additions,
      backups,
    );
  } finally {
    if (!moves.holdsUsersFiles) await rm(staging, { recursive: true, force: true });
  }
}

class UndoableMoves {
  /** Whether the staging folder has files that could not be moved back. */
  holdsUsersFiles = false;
  readonly #local: LocalFolder;
  readonly #staging: string;
  readonly #undoSteps: (() => void)[] = [];

  constructor(local: LocalFolder, staging: string) {
    this.#local = local;
    this.#staging = staging;
  }

  run(deletions: Difference[], additions: Difference[], backups: WritePlan['backups']): void {
    let path = TOLLGATE_FOLDER;
    try {
      if (backups.size > 0) this.#makeTollgateFolder();
      for ({ path } of deletions) this.#delete(path, backups.get(path));
      for (const [number, addition] of additions.entries()) {
        ({ path } = addition);
        this.#place(addition, join(this.#staging, String(number)));
      }
    } catch (error) {
      this.#undo();
      throw nothingChangedError(path, error);
    }
  }

  #makeTollgateFolder(): void {
    const { root } = this.#local;
    this.#makeFoldersAbove(TOLLGATE_IGNORE_FILE);
    if (this.#local.statNow(TOLLGATE_IGNORE_FILE)) return;
    makeTollgateFolder(root);
    this.#undoSteps.push(() => rmSync(join(root, TOLLGATE_IGNORE_FILE)));
  }

  #delete(path: string, backup: string | undefined): void {
    // The backup is private, because the file may have been in a folder that only its owner could open.
    if (backup) this.#makeFoldersAbove(backup, 0o700);
    this.#setAside(path, backup && join(this.#local.root, backup));
    for (const above of foldersAbove(path).reverse()) {
      const folder = join(this.#local.root, above);
      const { mode } = lstatSync(folder);
      // Keep the current folder: a shell in it would be stranded, even if a folder of that name were made again.
      if (folder === process.cwd() || !succeeds(() => rmdirSync(folder))) return;
      this.#undoSteps.push(() => mkdirSync(folder, { mode }));
    }
  }

  #place({ path, before }: Difference, staged: string): void {
    this.#makeFoldersAbove(path);
    if (before) keepPermissions(this.#setAside(path), staged);
    else if (this.#local.statNow(path)) throw new Error('something else has that name');
    this.#move(staged, join(this.#local.root, path));
  }

  #makeFoldersAbove(path: string, mode?: number): void {
    for (const above of foldersAbove(path)) {
      if (this.#local.statNow(above)?.isDirectory()) continue;
      const folder = join(this.#local.root, above);
      mkdirSync(folder, mode);
      this.#undoSteps.push(() => rmdirSync(folder));
    }
  }

  #setAside(
    path: string,
    to = join(this.#staging, `was-${this.#undoSteps.length}-${basename(path).slice(-50)}`),
  ): BigIntStats {
    const [read, now] = [this.#local.stat(path), this.#local.statNow(path)];
    if (!now || now.ino !== read?.ino || now.mtimeNs !== read.mtimeNs || now.size !== read.size) {
      throw new Error('it changed during the merge');
    }
    this.#move(join(this.#local.root, path), to);
    return now;
  }

  #move(from: string, to: string): void {
    renameSync(from, to);
    this.#undoSteps.push(() => renameSync(to, from));
  }

  #undo(): void {
    const failures = this.#undoSteps.toReversed().filter((step) => !succeeds(step));
    if (failures.length === 0) return;
    this.holdsUsersFiles = true;
    throw new CliError(
      `A write failed, and could not be undone. Your earlier files are in ${this.#staging}.`,
      EXIT.failed,
    );
  }
}

/** git records only whether a file is executable, so this keeps the old file's other permissions, such as 0600. */
function keepPermissions(old: BigIntStats, staged: string): void {
  const now = lstatSync(staged);
  if (!old.isFile() || !now.isFile()) return;
  const mode = Number(old.mode) & 0o777;
  const executable = mode & 0o100 ? mode : mode | ((mode & 0o444) >> 2);
  chmodSync(staged, now.mode & 0o100 ? executable : mode & 0o666);
}

function succeeds(step: () => void): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

function nothingChangedError(path: string, error: unknown): CliError {
  return new CliError(
    `Nothing was changed, because ${path} cannot be written (${codeOf(error) ?? messageOf(error)}). Fix that, and try again.`,
    EXIT.failed,
  );
}
