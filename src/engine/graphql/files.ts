// Finds a GraphQL schema in what was uploaded or fetched. It does not load the library.
import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import type { Limits } from '../../base/limits.ts';
import { someOf } from '../openapi/compile/notes.ts';
import { type Archive, archiveOf } from '../openapi/files/archive.ts';
import { isAuthors, possibleRoots } from '../openapi/files/root.ts';
import { invalidDescription, withoutFence } from '../openapi/read.ts';
import { introspectionIn, isGraphql } from './recognise.ts';

const SDL_FILE = /\.(graphqls?|gql)$/i;
/** A file of queries has no such line. */
const DEFINES_TYPE = /^[^\S\r\n]*(extend +)?type +\w/m;
const HAS_DEFINITION = /^[^\S\r\n]*[^\s#]/m;

export interface SchemaFile {
  /** Within its archive, if it came in one. */
  path?: string;
  text: string;
}

/** Empty unless the bytes are a schema, or an archive with one. */
export async function schemaIn(
  bytes: Uint8Array,
  limits: Limits,
  entry: string | undefined,
): Promise<SchemaFile[]> {
  const archive = await archiveOf(bytes, limits);
  if (archive) return schemaInArchive(archive, entry);
  const text = isUtf8(bytes) ? textOf(bytes) : '';
  return isGraphql(text) ? [{ text }] : [];
}

/** Its SDL files, or else its one result of introspection. Empty if it has no schema at `entry`, a file or a folder. */
export async function schemaInArchive(archive: Archive, entry: string | undefined): Promise<SchemaFile[]> {
  const chosen = within(archive, entry);
  const files = sdlAmong(chosen) ?? introspectionsAmong(chosen);
  const paths = files.map(({ path = '' }) => path);
  if (files.length > 1 && !paths.every((path) => SDL_FILE.test(path)))
    throw invalidDescription(
      `There are ${files.length} schemas among the files. Set entry to the one to import: ${someOf(paths)}.`,
    );
  const descriptions = files.length > 0 ? await possibleRoots(chosen) : [];
  if (descriptions.length === 0) return files;
  throw invalidDescription(
    `The files hold both OpenAPI (${someOf(descriptions)}) and GraphQL (${someOf(paths)}). Set entry to the description's root file, or to the schema's file or folder.`,
  );
}

/** `entry` may leave out the top folder, whose name often holds a version. */
function within(archive: Archive, entry = ''): Archive {
  const start = posix.join('/', entry.replaceAll('\\', '/'), '/');
  const all = [...archive].filter(([path]) => isAuthors(path)).sort(([a], [b]) => (a < b ? -1 : 1));
  const whole = all.filter(([path]) => `/${path}/`.startsWith(start));
  const belowTop = all.filter(([path]) => `${path.replace(/^[^/]*/, '')}/`.startsWith(start));
  return new Map(whole.length > 0 ? whole : belowTop);
}

function sdlAmong(files: Archive): SchemaFile[] | undefined {
  const found = [...files].filter(([path]) => SDL_FILE.test(path));
  const texts = found.map(([path, bytes]) => ({ path, text: textOf(bytes) }));
  if (!texts.some(({ text }) => DEFINES_TYPE.test(text))) return undefined;
  const [unreadable] = found.find(([, bytes]) => !isUtf8(bytes)) ?? [];
  if (unreadable) throw invalidDescription(`${unreadable} is not UTF-8 text. Save it as that.`);
  return texts.filter(({ text }) => HAS_DEFINITION.test(text));
}

function introspectionsAmong(files: Archive): SchemaFile[] {
  return [...files].flatMap(([path, bytes]) => {
    const text = /\.json$/i.test(path) ? textOf(bytes) : '';
    return introspectionIn(text) ? { path, text } : [];
  });
}

function textOf(bytes: Uint8Array): string {
  return withoutFence(new TextDecoder().decode(bytes));
}
