import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';

/** Of Tollgate's own modules: `.ts` in a checkout, and `.js` once it is built. */
export const EXTENSION = extname(import.meta.filename);

/** The files, by their names, with which Node in a sandbox can run a folder of our modules. */
export function sourcesIn(folder: string): Record<string, string> {
  const modules = readdirSync(folder)
    .filter((name) => extname(name) === EXTENSION)
    .map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
  return { ...Object.fromEntries(modules), 'package.json': '{"type":"module"}' };
}

/** Puts a folder before each file's name, as for `etcFiles`. */
export function under(folder: string, files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}
