import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where Tollgate keeps files of its own in a project. */
export const TOLLGATE_FOLDER = '.tollgate';
export const TOLLGATE_IGNORE_FILE = `${TOLLGATE_FOLDER}/.gitignore`;

/** The folder gets a .gitignore of `*`, so that its files are neither committed nor copied into the next session. */
export function makeTollgateFolder(project: string): void {
  mkdirSync(join(project, TOLLGATE_FOLDER), { recursive: true });
  const rules = join(project, TOLLGATE_IGNORE_FILE);
  if (!lstatSync(rules, { throwIfNoEntry: false })) writeFileSync(rules, '*\n');
}
