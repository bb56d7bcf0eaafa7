import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where Tollgate keeps files of its own in a project. */
export const OWN_FOLDER = '.tollgate';
export const OWN_IGNORE_FILE = `${OWN_FOLDER}/.gitignore`;

/** The folder gets a .gitignore of `*`, so that its files are neither committed nor copied into the next session. */
export function makeOwnFolder(project: string): void {
  mkdirSync(join(project, OWN_FOLDER), { recursive: true });
  const rules = join(project, OWN_IGNORE_FILE);
  if (!lstatSync(rules, { throwIfNoEntry: false })) writeFileSync(rules, '*\n');
}
