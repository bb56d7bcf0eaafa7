import { posix } from 'node:path';
import { invalidField, TollgateError } from '../../../base/errors.ts';
import { someOf } from '../compile/notes.ts';
import { asObject } from '../json.ts';
import { invalidDescription, parseFile } from '../read.ts';
import type { Archive } from './archive.ts';

const DATA_FILE = /\.(json|ya?ml)$/i;
const NOT_THE_AUTHORS = /(^|\/)(node_modules|\.git|\.github)\//;
const VERSION_FIELD = /\b(openapi|swagger)["']?\s{0,20}:\s{0,20}["']?\d/;
const MAX_LISTED = 10;

/** The file of an archive at which its description starts: `entry`, or else the only one that can be. */
export async function rootOf(
  archive: Archive,
  entry: string | undefined,
): Promise<{ path: string; value: unknown }> {
  const path = entry === undefined ? onlyOne(await possibleRoots(archive)) : await named(archive, entry);
  try {
    return { path, value: await parseFile(archive.get(path) ?? new Uint8Array()) };
  } catch (error) {
    throw error instanceof TollgateError ? invalidDescription(`${path}: ${error.message}`) : error;
  }
}

/** `entry` may leave out the top folder, whose name often holds a version. */
async function named(archive: Archive, entry: string): Promise<string> {
  const wanted = posix.join('/', entry.replaceAll('\\', '/')).slice(1);
  if (archive.has(wanted)) return wanted;
  const [path, another] = [...archive.keys()].filter((each) => each.slice(each.indexOf('/') + 1) === wanted);
  if (path && !another) return path;
  const roots = await possibleRoots(archive);
  const choices =
    roots.length > 0 ? `Give one of: ${someOf(roots, MAX_LISTED)}.` : 'Give the path of its root file.';
  throw invalidField('entry', `is ${JSON.stringify(entry)}, which is not a file of the archive. ${choices}`);
}

function onlyOne(roots: string[]): string {
  const [path, another] = roots;
  if (path && !another) return path;
  throw invalidDescription(
    path
      ? `There are ${roots.length} descriptions among the files. Set entry to the one to import: ${someOf(roots, MAX_LISTED)}.`
      : 'None of the files is an OpenAPI description: no JSON or YAML file has "paths" and an "openapi" or "swagger" field.',
  );
}

/** False for a file that only came along, such as one of a dependency. */
export function isAuthors(path: string): boolean {
  return !NOT_THE_AUTHORS.test(path);
}

export async function possibleRoots(archive: Archive): Promise<string[]> {
  const roots: string[] = [];
  for (const [path, bytes] of archive) {
    if (!DATA_FILE.test(path) || !isAuthors(path)) continue;
    if (!VERSION_FIELD.test(new TextDecoder().decode(bytes))) continue;
    // A file with a mistake in it counts, or another would be imported in its place.
    if (await parseFile(bytes).then(hasOperations, () => true)) roots.push(path);
  }
  return roots.sort();
}

/** A file of shared schemas often has a version too, and no paths. */
function hasOperations(value: unknown): boolean {
  const { openapi, swagger, paths } = asObject(value);
  return (openapi ?? swagger) !== undefined && Object.keys(asObject(paths)).length > 0;
}
