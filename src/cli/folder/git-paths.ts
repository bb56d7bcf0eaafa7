import { isAbsolute, relative, sep } from 'node:path';

/** A relative path as git and archives write it: with "/" between its names, on Windows too. */
export function gitPath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

/** For what `gitPath` gives, which on Windows is absolute if it leads to another drive. */
export function leadsOutside(path: string): boolean {
  return path.split('/')[0] === '..' || isAbsolute(path);
}

/** The same for any two names that macOS or Windows takes for one, such as ".vscode" and ".Vſcode". */
export function folded(path: string): string {
  return path
    .replace(/\p{Cf}/gu, '')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .normalize('NFC');
}
